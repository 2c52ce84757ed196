package dev.sluice.sqs;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.job.MessageProfile.DeadLetter;
import dev.sluice.store.Tables;
import java.util.List;

/** A queue's {@code RedrivePolicy}, and its target's {@code RedriveAllowPolicy}. */
record RedrivePolicy(String targetArn, int maxReceiveCount) {
    private static final String TARGET = "deadLetterTargetArn";
    private static final String COUNT = "maxReceiveCount";
    private static final String PERMISSION = "redrivePermission";
    private static final String SOURCES = "sourceQueueArns";
    private static final int MOST_RECEIVES = 1000;
    private static final int MOST_SOURCES = 10;

    static RedrivePolicy parse(String text) {
        ObjectNode json =
                Fields.parse(text).orElseThrow(() -> invalid(text, "Redrive policy is not a valid JSON map."));
        for (String field : List.of(TARGET, COUNT)) {
            if (!json.hasNonNull(field)) {
                throw invalid(text, "Redrive policy does not contain mandatory attribute: " + field + ".");
            }
        }
        if (json.size() > 2) {
            throw invalid(text, "Only following attributes are supported: [" + TARGET + ", " + COUNT + "].");
        }
        String given = json.get(COUNT).asText();
        int count = given.matches("\\d{1,9}") ? Integer.parseInt(given) : 0;
        if (count < 1 || count > MOST_RECEIVES) {
            throw invalid(
                    text,
                    "Invalid value for " + COUNT + ": " + given + ", valid values are from 1 to 1000 both inclusive.");
        }
        if (!Call.isArn(json.get(TARGET).asText())) {
            throw invalid(text, "Invalid value for " + TARGET + ".");
        }
        return new RedrivePolicy(json.get(TARGET).asText(), count);
    }

    static void checkAllowPolicy(String text) {
        Fields.parse(text).map(Fields::new).ifPresent(policy -> {
            String permission = requireNonNullElse(policy.text(PERMISSION), "");
            List<String> sources = policy.texts(SOURCES);
            if (!List.of("allowAll", "denyAll", "byQueue").contains(permission)) {
                throw Attribute.REDRIVE_ALLOW.invalid(PERMISSION + " must be allowAll, denyAll or byQueue.");
            }
            if (permission.equals("byQueue") == sources.isEmpty()
                    || sources.size() > MOST_SOURCES
                    || !sources.stream().allMatch(Call::isArn)) {
                throw Attribute.REDRIVE_ALLOW.invalid(
                        SOURCES + " must hold 1 to 10 ARNs with byQueue, and none otherwise.");
            }
        });
    }

    String text() {
        return Fields.object()
                .put(TARGET, targetArn)
                .put(COUNT, maxReceiveCount)
                .toString();
    }

    /** What it means for this queue, if its target will take that queue's messages. */
    DeadLetter rule(Tables tables, Call call, String queue, boolean fifo) {
        SqsQueue target = call.queueOf(targetArn)
                .flatMap(name -> SqsQueues.find(tables, call, name))
                .orElseThrow(() -> invalid(text(), "Dead letter target does not exist."));
        if (target.name().equals(queue)) {
            throw invalid(text(), "A queue cannot be its own dead-letter queue.");
        }
        if (target.isFifo() != fifo) {
            throw invalid(text(), "Dead-letter queue must be same type of queue as the source.");
        }
        if (!allows(target, call, queue)) {
            throw invalid(text(), "The RedriveAllowPolicy of " + target.name() + " does not allow this queue.");
        }
        return new DeadLetter(target.name(), maxReceiveCount);
    }

    private static boolean allows(SqsQueue target, Call call, String queue) {
        return Fields.parse(requireNonNullElse(target.text(Attribute.REDRIVE_ALLOW), ""))
                .map(Fields::new)
                .map(policy -> "allowAll".equals(policy.text(PERMISSION))
                        || policy.texts(SOURCES).stream()
                                .flatMap(arn -> call.queueOf(arn).stream())
                                .anyMatch(queue::equals))
                .orElse(true);
    }

    private static SqsError invalid(String text, String reason) {
        return SqsError.invalid(Attribute.REDRIVE.label, text, reason);
    }
}
