package dev.sluice.dashboard.view;

import dev.sluice.job.Refusal;
import dev.sluice.schedule.Cron;
import dev.sluice.schedule.ScheduleView;
import dev.sluice.store.StoredSchedule.Firing;
import io.quarkus.qute.TemplateData;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A schedule, with its next firings in its own zone. A paused one has none. */
@TemplateData
public record ScheduleRow(
        String name,
        String cron,
        String zone,
        boolean paused,
        List<Next> next,
        @Nullable Last last,
        @Nullable Moment succeeded,
        @Nullable Skips skips) {
    private static final DateTimeFormatter LOCAL = DateTimeFormatter.ofPattern("EEE d MMM uuuu, HH:mm", Locale.US);
    private static final DateTimeFormatter SECONDS = DateTimeFormatter.ofPattern(":ss", Locale.ROOT);
    private static final DateTimeFormatter OFFSET = DateTimeFormatter.ofPattern("xxx", Locale.ROOT);

    @TemplateData
    public record Next(String local, String offset, Moment at) {}

    /** The last firing, with the address of what it made or the reason that it made nothing. */
    @TemplateData
    public record Last(
            Moment at, @Nullable String href, @Nullable String error) {}

    /** The firings that submitted nothing. */
    @TemplateData
    public record Skips(String count, Moment latest) {}

    public static ScheduleRow of(ScheduleView schedule, int firings, Instant now) {
        Firing last = schedule.last();
        Instant succeeded = schedule.lastSuccessAt();
        Instant skipped = schedule.lastSkippedAt();
        return new ScheduleRow(
                schedule.name(),
                schedule.cron(),
                schedule.zone(),
                schedule.paused(),
                next(schedule, firings, now),
                last == null ? null : new Last(Moment.of(last.at(), now), href(last), last.error()),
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

    private static @Nullable String href(Firing firing) {
        if (firing.job() != null) {
            return "/jobs/" + firing.job();
        }
        return firing.batch() == null ? null : "/batches/" + firing.batch();
    }
}
