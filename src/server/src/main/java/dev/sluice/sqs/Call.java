package dev.sluice.sqs;

import dev.sluice.access.AccessToken;
import dev.sluice.job.QueueScope;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One request: what it says, who sent it, and what queues are called in its answer.
 *
 * @param endpoint the URL at which the caller reached the service
 * @param region the one that the caller believes it is in; a queue is the same in all
 */
record Call(Fields fields, AccessToken token, String endpoint, String account, String region) {
    private static final Pattern ARN = Pattern.compile("arn:[\\w-]+:sqs:[\\w-]*:(\\d+):([^:]+)");
    private static final Pattern ACCOUNT = Pattern.compile("\\d{12}");

    static boolean isAccount(String text) {
        return ACCOUNT.matcher(text).matches();
    }

    static boolean isArn(String text) {
        return ARN.matcher(text).matches();
    }

    QueueScope scope() {
        return QueueScope.of(token.queues());
    }

    String url(String queue) {
        return endpoint + "/" + account + "/" + queue;
    }

    String arn(String queue) {
        return "arn:aws:sqs:" + region + ":" + account + ":" + queue;
    }

    /** The name in {@code QueueUrl}. Its host is ignored, since replicas and proxies go by many. */
    String queueName() {
        String[] path = fields.required("QueueUrl").replaceFirst("/$", "").split("/", -1);
        String owner = path.length < 2 ? account : path[path.length - 2];
        if (isAccount(owner) && !owner.equals(account)) {
            throw SqsError.noQueue();
        }
        return path[path.length - 1];
    }

    /** Empty unless it is the ARN of a queue of this account. */
    Optional<String> queueOf(String arn) {
        Matcher parts = ARN.matcher(arn);
        return parts.matches() && parts.group(1).equals(account) ? Optional.of(parts.group(2)) : Optional.empty();
    }
}
