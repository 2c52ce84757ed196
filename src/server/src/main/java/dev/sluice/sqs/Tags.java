package dev.sluice.sqs;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.job.Refusal;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** A queue's tags. */
@Singleton
class Tags {
    private static final int MOST = 50;
    private static final Pattern KEY = Pattern.compile("(?!(?i)aws:)[\\p{L}\\p{Z}\\p{N}_.:/=+@-]{1,128}");
    private static final int VALUE_CHARS = 256;

    private final SqsQueues queues;

    Tags(SqsQueues queues) {
        this.queues = queues;
    }

    static Map<String, String> checked(Map<String, String> tags) {
        if (tags.size() > MOST) {
            throw Refusal.invalid("Too many tags added for queue. A queue may have " + MOST + ".");
        }
        tags.forEach((key, value) -> {
            if (!KEY.matcher(key).matches()) {
                throw Refusal.invalid(
                        "A tag's key must be 1 to 128 letters, digits, spaces or _.:/=+-@, and not begin with aws:.");
            }
            if (value.codePointCount(0, value.length()) > VALUE_CHARS || !Message.isText(value)) {
                throw Refusal.invalid("The value of the tag " + key + " must be text of up to 256 characters.");
            }
        });
        return tags;
    }

    Uni<ObjectNode> list(Call call) {
        return queues.of(call)
                .map(queue -> queue.profile().tags())
                .map(tags -> tags.isEmpty()
                        ? Fields.object()
                        : Fields.object().<ObjectNode>set("Tags", Fields.object(tags)));
    }

    Uni<ObjectNode> add(Call call) {
        Map<String, String> added = call.fields().textsByName("Tags");
        return queues.of(call).chain(queue -> {
            if (added.isEmpty()) {
                throw SqsError.missing("Tags");
            }
            return edit(queue, tags -> tags.putAll(added));
        });
    }

    Uni<ObjectNode> remove(Call call) {
        List<String> keys = call.fields().texts("TagKeys");
        return queues.of(call).chain(queue -> {
            if (keys.isEmpty()) {
                throw SqsError.invalid("Tag keys must be between 1 and 128 characters in length.");
            }
            return edit(queue, tags -> keys.forEach(tags::remove));
        });
    }

    private Uni<ObjectNode> edit(SqsQueue queue, Consumer<Map<String, String>> change) {
        return queues.edit(queue, profile -> {
                    Map<String, String> tags = new TreeMap<>(profile.tags());
                    change.accept(tags);
                    return profile.withTags(checked(tags));
                })
                .replaceWith(Fields::object);
    }
}
