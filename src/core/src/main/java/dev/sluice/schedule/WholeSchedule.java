package dev.sluice.schedule;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.engine.state.Commit;
import dev.sluice.job.Names;
import dev.sluice.job.Refusal;
import dev.sluice.job.json.Json;
import dev.sluice.job.json.RawJson;
import dev.sluice.service.request.Submissions;
import dev.sluice.store.Asked;
import dev.sluice.store.StoredQueue;
import dev.sluice.store.StoredSchedule;
import dev.sluice.store.Tables;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** A schedule with the JSON of its work, as it leaves the store. */
record WholeSchedule(StoredSchedule schedule, RawJson work) {
    /** Work that was lost is refused as any other that cannot be read. */
    private static final RawJson MISSING = new RawJson(new byte[0]);

    static Optional<WholeSchedule> find(Tables tables, String name) {
        List<String> names = Names.isName(name) ? List.of(name) : List.of();
        Asked<Map<String, RawJson>> work = tables.scheduledWork().find(names);
        return Optional.ofNullable(tables.schedules().find(names).await().get(name))
                .map(schedule -> new WholeSchedule(schedule, work.await().getOrDefault(name, MISSING)));
    }

    static StoredSchedule row(Commit commit, String name) {
        StoredSchedule row = Names.isName(name) ? commit.rows.schedules.get(name) : null;
        if (row == null) {
            throw unknown(name);
        }
        return row;
    }

    static Refusal unknown(String name) {
        return Refusal.notFound("there is no schedule named " + name);
    }

    ScheduleView view() {
        try {
            return ScheduleView.whole(schedule, work.bytes());
        } catch (Refusal damaged) {
            return ScheduleView.summary(schedule);
        }
    }

    /** Those that its work names, even if that is no longer valid. Damaged work names one that no scope lists. */
    List<String> queues() {
        return named("queue", StoredQueue.DEFAULT.name());
    }

    List<String> types() {
        return named("type", "");
    }

    ScheduledWork readWork(Submissions submissions) {
        return ScheduledWork.read(submissions, schedule.batch(), work.bytes());
    }

    private List<String> named(String field, String otherwise) {
        JsonNode json;
        try {
            json = Json.read(work.bytes(), JsonNode.class);
        } catch (Refusal damaged) {
            return List.of("(unknown)");
        }
        return (schedule.batch() ? StreamSupport.stream(json.path("jobs").spliterator(), false) : Stream.of(json))
                .map(job -> job.path(field).asText(otherwise))
                .distinct()
                .toList();
    }
}
