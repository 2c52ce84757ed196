package dev.sluice.sqs;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.job.Refusal;
import dev.sluice.job.json.Json;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** Adds statements to a queue's {@code Policy}, and removes them. They are stored and not enforced: tokens are. */
@Singleton
class Permissions {
    private static final Pattern LABEL = Pattern.compile("[\\w-]{1,80}");
    private static final String STATEMENT = "Statement";
    private static final int MOST_ACTIONS = 7;
    private static final int MOST_STATEMENTS = 20;
    private static final Set<String> SHARED_ACTIONS = Set.of(
            "*",
            "ChangeMessageVisibility",
            "DeleteMessage",
            "GetQueueAttributes",
            "GetQueueUrl",
            "ListDeadLetterSourceQueues",
            "PurgeQueue",
            "ReceiveMessage",
            "SendMessage");

    private final SqsQueues queues;

    Permissions(SqsQueues queues) {
        this.queues = queues;
    }

    Uni<ObjectNode> add(Call call) {
        String label = call.fields().required("Label");
        return queues.of(call).chain(queue -> {
            ObjectNode statement = statement(call, label, call.arn(queue.name()));
            return edit(call, queue, statements -> {
                if (statements.stream().anyMatch(each -> isLabelled(each, label))) {
                    throw refusal(label, "Already exists.");
                }
                if (statements.size() >= MOST_STATEMENTS) {
                    throw refusal(label, "A policy may have " + MOST_STATEMENTS + " statements.");
                }
                statements.add(statement);
            });
        });
    }

    Uni<ObjectNode> remove(Call call) {
        String label = call.fields().required("Label");
        return queues.of(call)
                .chain(queue -> edit(call, queue, statements -> {
                    if (!statements.removeIf(each -> isLabelled(each, label))) {
                        throw refusal(label, "can't find label on existing policy.");
                    }
                }));
    }

    private Uni<ObjectNode> edit(Call call, SqsQueue queue, Consumer<List<JsonNode>> change) {
        return queues.edit(queue, profile -> {
                    ObjectNode policy = Fields.parse(requireNonNullElse(Attribute.POLICY.in(profile), ""))
                            .orElseGet(() -> Fields.object()
                                    .put("Version", "2012-10-17")
                                    .put("Id", call.arn(queue.name()) + "/SQSDefaultPolicy"));
                    JsonNode old = policy.path(STATEMENT);
                    List<JsonNode> statements = new ArrayList<>(
                            old.isObject() ? List.of(old) : old.valueStream().toList());
                    change.accept(statements);
                    policy.putArray(STATEMENT).addAll(statements);
                    return AttributeChange.set(
                            profile, Attribute.POLICY.label, statements.isEmpty() ? "" : policy.toString());
                })
                .replaceWith(Fields::object);
    }

    private static ObjectNode statement(Call call, String label, String arn) {
        List<String> accounts = call.fields().texts("AWSAccountIds");
        List<String> actions = call.fields().texts("Actions");
        if (!LABEL.matcher(label).matches()) {
            throw refusal(label, "It must be 1 to 80 alphanumeric characters, hyphens or underscores.");
        }
        if (actions.isEmpty()) {
            throw SqsError.missing("Actions");
        }
        if (accounts.isEmpty() || !accounts.stream().allMatch(Call::isAccount)) {
            throw SqsError.invalid("PrincipalId", accounts, "Unable to verify.");
        }
        if (actions.size() > MOST_ACTIONS) {
            throw Code.OVER_LIMIT.error(actions.size() + " Actions were found, maximum allowed is 7.");
        }
        for (String action : actions) {
            if (!SHARED_ACTIONS.contains(action)) {
                throw SqsError.invalid(
                        "ActionName", "SQS:" + action, "Only the queue owner is allowed to invoke this action.");
            }
        }
        ObjectNode statement = Fields.object().put("Sid", label).put("Effect", "Allow");
        statement.putObject("Principal").set("AWS", oneOrMany(accounts, id -> "arn:aws:iam::" + id + ":root"));
        statement.set("Action", oneOrMany(actions, action -> "SQS:" + action));
        return statement.put("Resource", arn);
    }

    private static JsonNode oneOrMany(List<String> values, UnaryOperator<String> spell) {
        ArrayNode all = Json.MAPPER.createArrayNode();
        values.stream().map(spell).forEach(all::add);
        return all.size() == 1 ? all.get(0) : all;
    }

    private static boolean isLabelled(JsonNode statement, String label) {
        return label.equals(statement.path("Sid").textValue());
    }

    private static Refusal refusal(String label, String reason) {
        return Refusal.invalid("Value " + label + " for parameter Label is invalid. Reason: " + reason);
    }
}
