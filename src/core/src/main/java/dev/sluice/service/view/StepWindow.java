package dev.sluice.service.view;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.job.Awaited;
import dev.sluice.job.Job;
import dev.sluice.job.State;
import dev.sluice.job.StepEntry;
import dev.sluice.job.json.JsonShape;
import dev.sluice.job.json.RawJson;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A stretch of a job's entries for a person to look at. It is small however large they are.
 *
 * @param total how many entries the job has
 * @param skipped how many of them come before the stretch
 * @param first the first of those
 * @param earlier the entry that the stretch before this one begins with
 * @param later the entry after its last
 * @param failed the entry that the job has failed with
 * @param unread the signals that no wait has taken
 * @param relatives by id, the job's parent and the children that are named here, if they exist and the caller may see them
 */
@JsonShape
public record StepWindow(
        List<Entry> entries,
        int total,
        int skipped,
        @Nullable String first,
        @Nullable String earlier,
        @Nullable String later,
        @Nullable String failed,
        int unread,
        Map<String, Relative> relatives) {

    @JsonShape
    public record Relative(String type, State state) {}

    /**
     * The start of a value.
     *
     * @param text its JSON, which breaks off if it is {@code cut}
     */
    @JsonShape
    public record Value(String text, boolean cut, int bytes) {
        private static final int BYTES_KEPT = 1024;

        static Value of(RawJson json) {
            byte[] all = json.bytes();
            int end = Math.min(all.length, BYTES_KEPT);
            while (end < all.length && isInsideCharacter(all[end])) {
                end--;
            }
            return new Value(new String(all, 0, end, UTF_8), end < all.length, all.length);
        }

        private static boolean isInsideCharacter(byte utf8) {
            return (utf8 & 0xC0) == 0x80;
        }
    }

    /**
     * As a {@link StepView}, with what can be long cut short.
     *
     * @param signals the first few that a wait takes
     * @param children a start's child, or a few of a join's
     * @param leftOut how many more signals or children it has
     */
    @JsonShape
    public record Entry(
            long number,
            String name,
            StepEntry.Kind kind,
            StepEntry.Status state,
            @Nullable Value value,
            @Nullable String error,
            int attempts,
            Instant startedAt,
            @Nullable Instant endedAt,
            @Nullable Instant until,
            List<String> signals,
            List<String> children,
            int leftOut) {
        private static final int NAMED = 10;

        public static Entry of(StepEntry entry, Job job) {
            StepView step = StepView.of(entry, job);
            List<String> signals = Objects.requireNonNullElse(step.signals(), List.of());
            List<String> children = step.children() == null
                    ? Stream.ofNullable(entry.child()).toList()
                    : tellingFirst(step.children(), entry.error(), job);
            return new Entry(
                    entry.number(),
                    step.name(),
                    step.kind(),
                    step.state(),
                    step.value() == null ? null : Value.of(step.value()),
                    step.error(),
                    step.attempts(),
                    step.startedAt(),
                    step.endedAt(),
                    step.until(),
                    signals.stream().limit(NAMED).toList(),
                    children.stream().limit(NAMED).toList(),
                    Math.max(0, signals.size() + children.size() - NAMED));
        }

        /** A long join begins with the child that the job waits for, or that its error names. */
        private static List<String> tellingFirst(List<String> children, @Nullable String error, Job job) {
            if (children.size() <= NAMED) {
                return children;
            }
            Set<String> telling = Stream.concat(
                            job.steps().waits().stream().map(Awaited::child).filter(Objects::nonNull),
                            error == null ? Stream.empty() : Stream.of(error.split("\\W")))
                    .collect(Collectors.toSet());
            return children.stream()
                    .sorted(Comparator.comparing(child -> !telling.contains(child)))
                    .toList();
        }
    }
}
