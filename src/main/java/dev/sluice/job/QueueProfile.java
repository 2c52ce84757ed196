package dev.sluice.job;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What another protocol keeps on a queue. A change of the queue's settings leaves it as it is.
 *
 * @param ordered whether the queue keeps an order of keys, whatever its settings say
 * @param lifetime how long after its submit a job that is moved here expires
 * @param attributes free-form, as are the tags: the engine reads neither
 * @param redrives the latest, newest first
 */
@RegisterForReflection
@JsonInclude(JsonInclude.Include.NON_NULL)
public record QueueProfile(
        Instant createdAt,
        boolean ordered,
        @Nullable Duration lifetime,
        @Nullable DeadLetter deadLetter,
        Map<String, String> attributes,
        Map<String, String> tags,
        List<Redrive> redrives) {
    private static final int REDRIVES_KEPT = 10;

    /** A job that has used so many attempts goes to another queue in place of its next. */
    public record DeadLetter(String queue, int attempts) {
        /** The label in which such a job carries the name of the queue that it came from. */
        public static final String ORIGIN = "deadLetterOf";
    }

    public static QueueProfile empty(Instant now, boolean ordered) {
        return new QueueProfile(now, ordered, null, null, Map.of(), Map.of(), List.of());
    }

    public QueueProfile withRules(@Nullable Duration life, @Nullable DeadLetter rule) {
        return new QueueProfile(createdAt, ordered, life, rule, attributes, tags, redrives);
    }

    public QueueProfile withAttributes(Map<String, String> all) {
        return new QueueProfile(createdAt, ordered, lifetime, deadLetter, all, tags, redrives);
    }

    public QueueProfile withTags(Map<String, String> all) {
        return new QueueProfile(createdAt, ordered, lifetime, deadLetter, attributes, all, redrives);
    }

    /** Makes it the latest, in place of the one that has its id. */
    public QueueProfile with(Redrive redrive) {
        List<Redrive> latest = Stream.concat(
                        Stream.of(redrive),
                        redrives.stream().filter(other -> !other.id().equals(redrive.id())))
                .limit(REDRIVES_KEPT)
                .toList();
        return new QueueProfile(createdAt, ordered, lifetime, deadLetter, attributes, tags, latest);
    }

    public Optional<Redrive> runningRedrive() {
        return redrives.stream().filter(Redrive::runs).findFirst();
    }
}
