package dev.sluice.job;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.sluice.job.json.JsonShape;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a queue has for its {@linkplain MessageJobs messages}. A change of the queue's settings leaves it as it is.
 *
 * @param ordered whether the queue keeps an order of keys, whatever its settings say
 * @param concurrency the default of the queue's concurrency and of its keys'; null for the service's
 * @param lifetime how long a message is kept; null until the attributes are first set
 * @param attributes free-form, as are the tags: the engine reads neither
 * @param redrives the latest, newest first
 */
@JsonShape
@JsonInclude(JsonInclude.Include.NON_NULL)
public record MessageProfile(
        Instant createdAt,
        boolean ordered,
        @Nullable Integer concurrency,
        @Nullable Duration lifetime,
        @Nullable DeadLetter deadLetter,
        Map<String, String> attributes,
        Map<String, String> tags,
        List<Redrive> redrives) {
    public static final Duration USUAL_LIFETIME = Duration.ofDays(4);

    private static final int REDRIVES_KEPT = 10;

    /** As many messages as SQS lets a queue have in flight. */
    private static final int IN_FLIGHT = 120_000;

    /** A message that has used so many attempts goes to another queue in place of its next. */
    public record DeadLetter(String queue, int attempts) {
        /** The label in which such a job carries the name of the queue that it came from. */
        public static final String ORIGIN = "deadLetterOf";
    }

    public static MessageProfile empty(Instant now, boolean ordered) {
        return new MessageProfile(now, ordered, null, null, null, Map.of(), Map.of(), List.of());
    }

    /** The one that outlasts a change of these settings. Format 2 marked a queue that SQS made only by its limits. */
    public static @Nullable MessageProfile keptFrom(QueueSettings old) {
        MessageProfile stored = old.options().profile();
        return stored != null && old.limits().concurrency() == IN_FLIGHT ? stored.forMessages(stored.ordered) : stored;
    }

    public static Duration lifetimeOf(@Nullable MessageProfile profile) {
        return profile == null || profile.lifetime == null ? USUAL_LIFETIME : profile.lifetime;
    }

    /** That of a queue which is there for messages, and so lets many be in flight. */
    public MessageProfile forMessages(boolean fifo) {
        return new MessageProfile(createdAt, fifo, IN_FLIGHT, lifetime, deadLetter, attributes, tags, redrives);
    }

    /** The limits of its queue, where they are not given. */
    public QueueLimits defaults(QueueLimits service) {
        return concurrency == null ? service : service.withConcurrency(concurrency, concurrency);
    }

    public MessageProfile withRules(@Nullable Duration life, @Nullable DeadLetter rule) {
        return new MessageProfile(createdAt, ordered, concurrency, life, rule, attributes, tags, redrives);
    }

    public MessageProfile withAttributes(Map<String, String> all) {
        return new MessageProfile(createdAt, ordered, concurrency, lifetime, deadLetter, all, tags, redrives);
    }

    public MessageProfile withTags(Map<String, String> all) {
        return new MessageProfile(createdAt, ordered, concurrency, lifetime, deadLetter, attributes, all, redrives);
    }

    /** Makes it the latest, in place of the one that has its id. */
    public MessageProfile with(Redrive redrive) {
        List<Redrive> latest = Stream.concat(
                        Stream.of(redrive),
                        redrives.stream().filter(other -> !other.id().equals(redrive.id())))
                .limit(REDRIVES_KEPT)
                .toList();
        return new MessageProfile(createdAt, ordered, concurrency, lifetime, deadLetter, attributes, tags, latest);
    }

    public Optional<Redrive> runningRedrive() {
        return redrives.stream().filter(Redrive::runs).findFirst();
    }
}
