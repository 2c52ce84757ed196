package dev.sluice.sqs;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.job.MessageProfile;
import dev.sluice.job.MessageProfile.DeadLetter;
import dev.sluice.store.Tables;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The checked attributes of a request.
 *
 * @param values an empty one takes its attribute away
 * @param deadLetter what their redrive policy says, if they have one
 */
record AttributeChange(
        Map<Attribute, String> values, @Nullable DeadLetter deadLetter) {
    // Kept among the attributes, in seconds since 1970.
    static final String MODIFIED = "LastModifiedTimestamp";
    static final String PURGED = "LastPurgedTimestamp";

    static AttributeChange of(Tables tables, Call call, String queue, boolean fifo) {
        Map<Attribute, String> values = new TreeMap<>();
        call.fields().textsByName("Attributes").forEach((name, given) -> {
            Attribute attribute = Attribute.named(name).orElseThrow(() -> Attribute.unknown(name));
            if (fifo || !attribute.isForFifo()) {
                values.put(attribute, attribute.checked(given));
            } else if (!given.equalsIgnoreCase("false")) {
                throw Attribute.unknown(name);
            }
        });
        if ("false".equals(values.get(Attribute.FIFO))) {
            throw Attribute.FIFO.invalid("Modifying queue type is not supported.");
        }
        if ("true".equals(values.get(Attribute.ENCRYPTED))
                && !values.getOrDefault(Attribute.KEY, "").isEmpty()) {
            throw Attribute.ENCRYPTED.invalid("You can use one type of server-side encryption (SSE) at one time.");
        }
        RedrivePolicy.checkAllowPolicy(values.getOrDefault(Attribute.REDRIVE_ALLOW, ""));
        String redrive = values.getOrDefault(Attribute.REDRIVE, "");
        if (redrive.isEmpty()) {
            return new AttributeChange(values, null);
        }
        RedrivePolicy policy = RedrivePolicy.parse(redrive);
        values.put(Attribute.REDRIVE, policy.text());
        return new AttributeChange(values, policy.rule(tables, call, queue, fifo));
    }

    static MessageProfile stamped(MessageProfile profile, String stamp, Instant now) {
        return set(profile, stamp, Long.toString(now.getEpochSecond()));
    }

    static MessageProfile set(MessageProfile profile, String name, String value) {
        Map<String, String> attributes = new TreeMap<>(profile.attributes());
        attributes.compute(name, (same, old) -> value.isEmpty() ? null : value);
        return profile.withAttributes(attributes);
    }

    MessageProfile applyTo(MessageProfile old, Instant now) {
        MessageProfile changed = stamped(old, MODIFIED, now);
        for (Map.Entry<Attribute, String> value : values.entrySet()) {
            changed = set(changed, value.getKey().label, value.getValue());
        }
        return changed.withRules(
                Duration.ofSeconds(Long.parseLong(requireNonNull(Attribute.RETENTION.in(changed)))),
                values.containsKey(Attribute.REDRIVE) ? deadLetter : old.deadLetter());
    }

    /** Refuses values that do not go with the queue's others. */
    void checkFits(MessageProfile old, Instant now) {
        MessageProfile changed = applyTo(old, now);
        if ("perMessageGroupId".equals(Attribute.THROUGHPUT.in(changed))
                && "queue".equals(Attribute.DEDUPLICATION_SCOPE.in(changed))) {
            throw Attribute.THROUGHPUT.invalid("perMessageGroupId needs the DeduplicationScope messageGroup.");
        }
    }

    /** The first attribute that a queue has another value for. */
    Optional<Attribute> differenceFrom(MessageProfile profile) {
        return values.entrySet().stream()
                .filter(value -> !value.getValue()
                        .equals(requireNonNullElse(value.getKey().in(profile), "")))
                .map(Map.Entry::getKey)
                .findFirst();
    }
}
