package dev.sluice.dashboard.view;

import static java.util.Objects.requireNonNull;

import dev.sluice.job.State;
import dev.sluice.schedule.ScheduleView;
import dev.sluice.service.FullPlaces;
import dev.sluice.service.view.QueueView;
import dev.sluice.store.OutboxTable.Rejected;
import dev.sluice.store.StoredSchedule.Firing;
import io.quarkus.qute.TemplateData;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Something that needs a look, in a few words, and where to look.
 *
 * @param href null if no page shows more
 * @param detail shown when it is pointed at
 */
@TemplateData
public record Concern(
        String kind,
        String text,
        @Nullable String href,
        @Nullable String detail) {
    /** More with the same trouble than this are counted, not named. */
    private static final int NAMED = 3;

    public static List<Concern> all(
            List<Checkup> queues, List<ScheduleView> schedules, Map<String, Long> unserved, Instant now) {
        List<Concern> types = ofTypes(unserved);
        List<Concern> concerns = new ArrayList<>(namedOrCounted(
                types,
                type -> type,
                new Concern(
                        "unserved", Words.count(types.size()) + " types have jobs but no worker", "/workers", null)));
        for (Trouble trouble : Trouble.values()) {
            List<Checkup> affected =
                    queues.stream().filter(queue -> trouble.affects(queue, now)).toList();
            concerns.addAll(namedOrCounted(
                    affected,
                    queue -> of(trouble, queue, now),
                    new Concern(
                            trouble.kind(),
                            Words.count(affected.size()) + " queues are " + trouble.label(),
                            QueueList.href(null, trouble),
                            null)));
        }
        List<ScheduleView> failing = schedules.stream()
                .filter(schedule -> fault(schedule, now) != null)
                .toList();
        concerns.addAll(namedOrCounted(
                failing,
                schedule -> new Concern(
                        "failed",
                        "schedule " + schedule.name() + " did not run",
                        "/schedules/" + schedule.name(),
                        fault(schedule, now)),
                new Concern("failed", Words.count(failing.size()) + " schedules did not run", "/schedules", null)));
        long failed = queues.stream()
                .mapToLong(queue -> queue.queue().counts().failed())
                .sum();
        if (failed > 0) {
            concerns.add(new Concern(
                    "failed", Words.count(failed, "job has", "jobs have") + " failed", "/jobs?state=failed", null));
        }
        return concerns;
    }

    /** @param unserved how many jobs of each type are queued where no worker asks for them */
    static List<Concern> ofTypes(Map<String, Long> unserved) {
        return unserved.entrySet().stream()
                .filter(type -> type.getValue() > 0)
                .map(type -> new Concern(
                        "unserved",
                        "no worker serves " + type.getKey() + ": "
                                + Words.count(type.getValue(), "job waits", "jobs wait"),
                        Filters.NONE
                                .with("type", type.getKey())
                                .in(State.QUEUED)
                                .href(),
                        null))
                .toList();
    }

    static Concern of(FullPlaces.Cause full) {
        String queue = full.place().queue();
        String key = full.place().key();
        return new Concern(
                Trouble.FULL.kind(),
                (key == null ? queue : "key " + key + " of " + queue)
                        + (full.wanted() == 1
                                ? " is full"
                                : " has no room for " + Words.count(full.wanted(), "job", "jobs")),
                Link.to("/queues/" + queue).with("key", key).href(),
                null);
    }

    static Concern of(Rejected outbox) {
        return new Concern(
                "failed",
                Words.count(outbox.rows(), "row of the outbox is", "rows of the outbox are") + " invalid",
                null,
                null);
    }

    private static <T> List<Concern> namedOrCounted(List<T> affected, Function<T, Concern> named, Concern counted) {
        return affected.size() > NAMED
                ? List.of(counted)
                : affected.stream().map(named).toList();
    }

    private static Concern of(Trouble trouble, Checkup checkup, Instant now) {
        QueueView queue = checkup.queue();
        String name = queue.name();
        String text =
                switch (trouble) {
                    case FULL, PAUSED -> name + " is " + trouble.label();
                    case NEARLY_FULL ->
                        name + " is " + checkup.percentFull() + "% full"
                                + (checkup.percentFull() == checkup.percentSuspended() ? " of suspended jobs" : "");
                    case RETRYING ->
                        Words.count(checkup.retrying(), "job of " + name + " waits", "jobs of " + name + " wait")
                                + " to retry";
                    case BEHIND ->
                        name + " is "
                                + Words.roughly(Duration.between(requireNonNull(queue.oldestQueuedAt()), now))
                                + " behind";
                };
        String href = trouble == Trouble.RETRYING
                ? Filters.NONE
                        .inQueue(name)
                        .in(queue.counts().scheduled() > 0 ? State.SCHEDULED : State.QUEUED)
                        .href()
                : "/queues/" + name;
        return new Concern(trouble.kind(), text, href, null);
    }

    /** A firing stays due for as long as it waits for room. */
    private static @Nullable String fault(ScheduleView schedule, Instant now) {
        Instant due = schedule.nextRunAt();
        if (due != null && due.plus(Duration.ofMinutes(1)).isBefore(now)) {
            return "It has been due for " + Words.roughly(Duration.between(due, now));
        }
        Firing last = schedule.last();
        Instant skipped = schedule.lastSkippedAt();
        if (schedule.paused() || last == null) {
            return null;
        }
        return last.error() == null && skipped != null && skipped.isAfter(last.at())
                ? "It was skipped, because its earlier work had not finished"
                : last.error();
    }
}
