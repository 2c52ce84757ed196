package dev.sluice.sqs;

import static dev.sluice.quarkus.Calls.ask;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Core;
import dev.sluice.job.Counts;
import dev.sluice.job.Limits;
import dev.sluice.job.MessageProfile;
import dev.sluice.store.StoredQueue;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What can be read of queues: their URLs and their attributes. */
@Singleton
class Catalog {
    private static final int PAGE = 1000;

    private final SqsQueues queues;
    private final Core core;

    Catalog(SqsQueues queues, Core core) {
        this.queues = queues;
        this.core = core;
    }

    Uni<ObjectNode> url(Call call) {
        String name = call.fields().required("QueueName");
        String owner = requireNonNullElse(call.fields().text("QueueOwnerAWSAccountId"), call.account());
        return queues.read(tables -> SqsQueues.find(tables, call, name)
                .filter(queue -> owner.equals(call.account()))
                .map(queue -> Fields.object().put("QueueUrl", call.url(name)))
                .orElseThrow(SqsError::noQueue));
    }

    /** The default queue is left out until it is created over SQS, so that a new service has no queues. */
    Uni<ObjectNode> list(Call call) {
        String prefix = requireNonNullElse(call.fields().text("QueueNamePrefix"), "");
        return ask(caller -> core.reader.answer(caller, call.fields().json(), tables -> {
            String usual = StoredQueue.DEFAULT.name();
            boolean showsDefault = tables.queues()
                    .get(usual)
                    .filter(row -> row.options().profile() != null)
                    .isPresent();
            Stream<String> names = tables.queues().names(Limits.QUEUES).stream()
                    .filter(name -> name.startsWith(prefix) && (showsDefault || !name.equals(usual)));
            ObjectNode page = page(call, "QueueUrls", names);
            return page.get("QueueUrls").isEmpty() ? Fields.object() : page;
        }));
    }

    Uni<ObjectNode> listSources(Call call) {
        return queues.read(call, (tables, queue) -> page(call, "queueUrls", SqsQueues.sourcesOf(tables, queue.name())));
    }

    Uni<ObjectNode> attributes(Call call) {
        List<String> asked = call.fields().texts("AttributeNames");
        return queues.read(call, (tables, queue) -> {
            Map<String, String> all = all(call, queue, Message.counts(tables, queue.name()));
            for (String name : asked) {
                if (!name.equals("All")
                        && !all.containsKey(name)
                        && Attribute.named(name).isEmpty()) {
                    throw Attribute.unknown(name);
                }
            }
            if (!asked.contains("All")) {
                all.keySet().retainAll(asked);
            }
            return all.isEmpty() ? Fields.object() : Fields.object().<ObjectNode>set("Attributes", Fields.object(all));
        });
    }

    private static Map<String, String> all(Call call, SqsQueue queue, Counts counts) {
        MessageProfile profile = queue.profile();
        String created = Long.toString(profile.createdAt().getEpochSecond());
        Map<String, String> all = new LinkedHashMap<>();
        all.put("QueueArn", call.arn(queue.name()));
        all.put("ApproximateNumberOfMessages", Long.toString(counts.queued()));
        all.put("ApproximateNumberOfMessagesNotVisible", Long.toString(counts.running()));
        all.put("ApproximateNumberOfMessagesDelayed", Long.toString(counts.scheduled()));
        all.put("CreatedTimestamp", created);
        all.put(AttributeChange.MODIFIED, profile.attributes().getOrDefault(AttributeChange.MODIFIED, created));
        for (Attribute attribute : Attribute.values()) {
            String value = attribute.in(profile);
            if (value != null) {
                all.put(attribute.label, value);
            }
        }
        return all;
    }

    /** A token is the last name of the page before. */
    private static ObjectNode page(Call call, String field, Stream<String> names) {
        int size = call.fields().number("MaxResults", 1, PAGE, PAGE);
        String after = lastName(call.fields().text("NextToken"));
        List<String> rest = names.filter(call.scope()::allows)
                .filter(name -> name.compareTo(after) > 0)
                .sorted()
                .toList();
        ObjectNode page = Fields.object();
        ArrayNode urls = page.putArray(field);
        rest.stream().limit(size).map(call::url).forEach(urls::add);
        if (rest.size() > size && call.fields().has("MaxResults")) {
            page.put("NextToken", HexFormat.of().formatHex(rest.get(size - 1).getBytes(UTF_8)));
        }
        return page;
    }

    private static String lastName(@Nullable String token) {
        try {
            return token == null ? "" : new String(HexFormat.of().parseHex(token), UTF_8);
        } catch (IllegalArgumentException forged) {
            throw SqsError.invalid("Invalid NextToken value.");
        }
    }
}
