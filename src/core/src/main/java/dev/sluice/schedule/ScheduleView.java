package dev.sluice.schedule;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.sluice.job.json.Json;
import dev.sluice.job.json.JsonShape;
import dev.sluice.service.request.BatchRequest;
import dev.sluice.service.request.JobRequest;
import dev.sluice.store.StoredSchedule;
import dev.sluice.store.StoredSchedule.Firing;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A schedule. In a list it has neither {@code job} nor {@code batch}, which can be large. */
@JsonShape
public record ScheduleView(
        String name,
        String cron,
        String zone,
        boolean paused,
        @Nullable Instant nextRunAt,
        @Nullable Firing last,
        @Nullable Instant lastSuccessAt,
        long skipped,
        @Nullable Instant lastSkippedAt,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable JobRequest job,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable BatchRequest batch) {

    static ScheduleView summary(StoredSchedule schedule) {
        return of(schedule, null, null);
    }

    static ScheduleView whole(StoredSchedule schedule, byte[] work) {
        return schedule.batch()
                ? of(schedule, null, Json.read(work, BatchRequest.class).masked())
                : of(schedule, Json.read(work, JobRequest.class).masked(), null);
    }

    private static ScheduleView of(StoredSchedule schedule, @Nullable JobRequest job, @Nullable BatchRequest batch) {
        return new ScheduleView(
                schedule.name(),
                schedule.cron(),
                schedule.zone(),
                schedule.isPaused(),
                schedule.nextRunAt(),
                schedule.last(),
                schedule.tally().lastSuccessAt(),
                schedule.tally().skipped(),
                schedule.tally().lastSkippedAt(),
                job,
                batch);
    }
}
