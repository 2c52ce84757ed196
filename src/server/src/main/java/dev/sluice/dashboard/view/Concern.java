package dev.sluice.dashboard.view;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.sluice.job.Counts;
import dev.sluice.job.State;
import dev.sluice.schedule.ScheduleView;
import dev.sluice.service.FullPlaces;
import dev.sluice.service.view.QueueView;
import dev.sluice.store.OutboxTable.Rejected;
import dev.sluice.store.StoredSchedule.Firing;
import dev.sluice.worker.Workers.Unserved;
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

    private static final int KEY_CHARS = 60;

    public static List<Concern> all(
            List<Checkup> queues, List<ScheduleView> schedules, List<Unserved> unserved, Instant now) {
        List<Concern> types = ofTypes(unserved);
        List<Concern> concerns = new ArrayList<>(namedOrCounted(
                types,
                type -> type,
                new Concern(
                        "unserved",
                        Words.count(unserved.stream().mapToLong(Unserved::jobs).sum()) + " jobs have no worker",
                        "/workers",
                        null)));
        for (Trouble trouble : Trouble.values()) {
            List<Checkup> affected =
                    queues.stream().filter(queue -> trouble.affects(queue, now)).toList();
            concerns.addAll(namedOrCounted(
                    affected,
                    queue -> of(trouble, queue, now),
                    new Concern(trouble.kind(), trouble.said(affected.size()), QueueList.href(null, trouble), null)));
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

    static List<Concern> ofTypes(List<Unserved> unserved) {
        Map<String, Long> queues =
                unserved.stream().filter(some -> some.jobs() > 0).collect(groupingBy(Unserved::type, counting()));
        return unserved.stream()
                .filter(some -> some.jobs() > 0)
                .map(some -> new Concern(
                        "unserved",
                        "no worker serves " + some.type()
                                + (some.servedElsewhere() || queues.getOrDefault(some.type(), 0L) > 1
                                        ? " in the queue " + some.queue()
                                        : "")
                                + (some.servedElsewhere() ? ", only in others: " : ": ")
                                + Words.count(some.jobs(), "job waits", "jobs wait"),
                        Filters.NONE
                                .with("type", some.type())
                                .inQueue(some.queue())
                                .in(State.QUEUED)
                                .href(),
                        null))
                .toList();
    }

    /** For a place that is not full, and yet too full for a batch. */
    static Concern of(FullPlaces.Cause full) {
        String queue = full.place().queue();
        String key = full.place().key();
        return new Concern(
                Trouble.FULL.kind(),
                (key == null ? queue : "key " + key + " of " + queue) + " has no room for "
                        + Words.count(full.wanted(), "job", "jobs"),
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
        List<String> keys = checkup.keysWith(trouble);
        boolean one = keys.size() == 1;
        String which = (one ? "key " + Words.clip(keys.get(0), KEY_CHARS) : Words.count(keys.size()) + " keys") + " of "
                + name;
        String are = one ? " is " : " are ";
        String text =
                switch (trouble) {
                    case DAMAGED -> "the settings of " + name + " are damaged";
                    case KEY_DAMAGED -> "the settings of " + which + " are damaged";
                    case KEY_STOPPED -> which + are + "stopped by a failed job";
                    case BREAKER_OPEN -> which + (one ? " has its" : " have their") + " breaker open";
                    case KEY_FULL -> which + are + "full";
                    case KEY_PAUSED -> which + are + "paused";
                    case FULL, PAUSED -> name + " is " + trouble.label();
                    case NEARLY_FULL ->
                        name + " is " + checkup.percentFull() + "% full"
                                + (checkup.percentFull() == checkup.percentSuspended() ? " of suspended jobs" : "");
                    case RETRYING -> retrying(name, checkup.retrying());
                    case BEHIND ->
                        name + " is "
                                + Words.roughly(Duration.between(requireNonNull(queue.oldestQueuedAt()), now))
                                + " behind";
                };
        String href = trouble == Trouble.RETRYING
                ? RetryList.href(name)
                : Link.to("/queues/" + name)
                        .with("key", one ? keys.get(0) : null)
                        .href();
        return new Concern(trouble.kind(), text, href, null);
    }

    private static String retrying(String queue, Counts jobs) {
        return jobs.running() == 0
                ? Words.count(jobs.total(), "job of " + queue + " waits", "jobs of " + queue + " wait") + " to retry"
                : Words.count(jobs.total(), "job of " + queue + " is", "jobs of " + queue + " are") + " retrying";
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
