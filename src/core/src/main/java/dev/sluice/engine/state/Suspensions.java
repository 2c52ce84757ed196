package dev.sluice.engine.state;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.job.Awaited;
import dev.sluice.job.Job;
import dev.sluice.job.Refusal;
import dev.sluice.job.StepEntry;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Works out what a job that suspends has to wait for, and wakes it when its time has come. */
public final class Suspensions {
    // Room is looked for after a quarter of the time waited so far, within these bounds.
    private static final Duration FIRST_LOOK = Duration.ofMillis(100);
    private static final Duration RAREST_LOOK = Duration.ofSeconds(30);

    private final Commit commit;

    Suspensions(Commit commit) {
        this.commit = commit;
    }

    /**
     * What a job waits for whose handler has stopped at these entries. It is nothing if one of them can go on already, as when
     * a signal came after the handler had asked.
     */
    public List<Awaited> of(Job job, List<String> names) {
        List<Awaited> waits = new ArrayList<>();
        for (String name : names) {
            StepEntry entry = commit.rows.steps.get(new StepEntry.Id(job.seq(), name));
            if (entry == null) {
                throw Refusal.invalid("on must name steps of the job, and it has none called \"" + name + "\"");
            }
            awaited(job, entry).ifPresent(waits::add);
        }
        return waits.size() < names.size() ? List.of() : withoutRepeats(waits);
    }

    /** A suspended job whose time has come. If that was only to look for room, and there is none, it stays so. */
    public Job due(Job job) {
        Instant now = commit.now();
        Duration waited = Duration.between(requireNonNullElse(job.lastAttempt().endedAt(), now), now);
        List<Awaited> waits = new ArrayList<>();
        for (Awaited wait : job.steps().waits()) {
            if (wait.until() == null || wait.until().isAfter(now)) {
                waits.add(wait);
            } else if (wait.queue() != null && !commit.room.fitsChild(job, wait.queue(), wait.key())) {
                waits.add(wait.until(nextLook(waited)));
            } else {
                return job.woken(now);
            }
        }
        // Only a damaged row has no waits.
        return waits.isEmpty() ? job.woken(now) : job.with(job.steps().awaiting(waits));
    }

    private Optional<Awaited> awaited(Job job, StepEntry entry) {
        // A copy of a call that was sent again can arrive late, and move the entry on without the handler's knowing.
        if (entry.status() != StepEntry.Status.WAITING || entry.isDue(commit.now())) {
            return Optional.empty();
        }
        return switch (entry.kind()) {
            case STEP, SLEEP -> Optional.of(Awaited.of(entry));
            case WAIT ->
                commit.signals.first(job, entry).isPresent() ? Optional.empty() : Optional.of(Awaited.of(entry));
            case START -> Optional.of(Awaited.roomFor(entry, nextLook(Duration.ZERO)));
            case JOIN -> commit.moves.children.lastUnfinished(job, entry).map(child -> Awaited.endOf(child, entry));
        };
    }

    private Instant nextLook(Duration waited) {
        long millis = Math.max(FIRST_LOOK.toMillis(), Math.min(waited.toMillis() / 4, RAREST_LOOK.toMillis()));
        return commit.now().plusMillis(millis);
    }

    /** The job's row need hold only the earliest of its timers, and each full place once. */
    private static List<Awaited> withoutRepeats(List<Awaited> waits) {
        Set<List<@Nullable String>> places = new HashSet<>();
        return waits.stream()
                .sorted(Comparator.comparing(wait -> requireNonNullElse(wait.until(), Instant.MAX)))
                .filter(wait ->
                        wait.signals() != null || places.add(Arrays.asList(wait.child(), wait.queue(), wait.key())))
                .toList();
    }
}
