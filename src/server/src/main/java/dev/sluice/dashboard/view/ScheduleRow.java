package dev.sluice.dashboard.view;

import dev.sluice.job.Refusal;
import dev.sluice.job.State;
import dev.sluice.schedule.Cron;
import dev.sluice.schedule.ScheduleHistory;
import dev.sluice.schedule.ScheduleView;
import dev.sluice.store.StoredSchedule.Firing;
import io.quarkus.qute.TemplateData;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A schedule, with its next firings in its own zone. A paused one has none.
 *
 * @param runs those that are kept, newest first
 * @param misfire why its last firing submitted nothing
 */
@TemplateData
public record ScheduleRow(
        String name,
        String cron,
        String zone,
        boolean paused,
        List<Next> next,
        List<Outcome> runs,
        @Nullable Outcome last,
        @Nullable String misfire,
        @Nullable Moment succeeded,
        @Nullable Skips skips) {
    private static final DateTimeFormatter LOCAL = DateTimeFormatter.ofPattern("EEE d MMM uuuu, HH:mm", Locale.US);
    private static final DateTimeFormatter SECONDS = DateTimeFormatter.ofPattern(":ss", Locale.ROOT);
    private static final DateTimeFormatter OFFSET = DateTimeFormatter.ofPattern("xxx", Locale.ROOT);

    private static final int ERROR_CHARS = 200;

    @TemplateData
    public record Next(String local, String offset, Moment at) {}

    /**
     * What became of a firing.
     *
     * @param href null if it made nothing, or that has been deleted
     * @param state null if nobody knows any more
     */
    @TemplateData
    public record Outcome(
            String id,
            @Nullable String href,
            @Nullable String state,
            Moment at,
            @Nullable String took,
            @Nullable String error) {}

    /** The firings that submitted nothing. */
    @TemplateData
    public record Skips(String count, Moment latest) {}

    public static ScheduleRow of(ScheduleHistory history, int firings, Instant now) {
        ScheduleView schedule = history.schedule();
        Firing last = schedule.last();
        Instant succeeded = schedule.lastSuccessAt();
        Instant skipped = schedule.lastSkippedAt();
        return new ScheduleRow(
                schedule.name(),
                schedule.cron(),
                schedule.zone(),
                schedule.paused(),
                next(schedule, firings, now),
                history.runs().items().stream().map(run -> outcome(run, now)).toList(),
                last(history, now),
                last == null ? null : last.error(),
                succeeded == null ? null : Moment.of(succeeded, now),
                skipped == null
                        ? null
                        : new Skips(Words.count(schedule.skipped(), "firing", "firings"), Moment.of(skipped, now)));
    }

    private static List<Next> next(ScheduleView schedule, int firings, Instant now) {
        Cron cron;
        try {
            cron = Cron.parse(schedule.cron(), schedule.zone());
        } catch (Refusal damaged) {
            return List.of();
        }
        return Stream.iterate(schedule.nextRunAt(), Objects::nonNull, time -> cron.next(time.isAfter(now) ? time : now))
                .limit(firings)
                .map(time -> time.atZone(cron.zone()))
                .map(time -> new Next(
                        LOCAL.format(time) + (time.getSecond() == 0 ? "" : SECONDS.format(time)),
                        OFFSET.format(time),
                        Moment.of(time.toInstant(), now)))
                .toList();
    }

    /** Its runs, after the last firing if that has none: the newest that is kept may be an old failure. */
    public List<Outcome> latest() {
        return last == null || runs.contains(last)
                ? runs
                : Stream.concat(Stream.of(last), runs.stream()).toList();
    }

    private static @Nullable Outcome last(ScheduleHistory history, Instant now) {
        Firing firing = history.schedule().last();
        if (firing == null) {
            return null;
        } else if (history.last() != null) {
            return outcome(history.last(), now);
        }
        Instant success = history.schedule().lastSuccessAt();
        String state = success != null && !success.isBefore(firing.at()) ? State.SUCCEEDED.label() : null;
        return new Outcome(
                "last",
                null,
                firing.error() == null ? state : State.FAILED.label(),
                Moment.of(firing.at(), now),
                null,
                firing.error());
    }

    private static Outcome outcome(ScheduleHistory.Entry run, Instant now) {
        return new Outcome(
                run.id(),
                (run.batch() ? "/batches/" : "/jobs/") + run.id(),
                run.state().label(),
                Moment.of(run.createdAt(), now),
                run.finishedAt() == null ? null : Words.span(Duration.between(run.createdAt(), run.finishedAt())),
                run.error() == null ? null : Words.clip(run.error(), ERROR_CHARS));
    }
}
