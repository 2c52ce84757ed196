package dev.sluice.schedule;

import dev.sluice.job.Names;
import dev.sluice.job.Refusal;
import dev.sluice.queue.request.Submissions;
import dev.sluice.store.StoredSchedule;
import dev.sluice.store.Tables;
import java.util.Optional;

/** A schedule with the JSON of its work, as it leaves the store. */
@SuppressWarnings("ArrayRecordComponent") // The work is too large to copy, and is never compared.
record WholeSchedule(StoredSchedule schedule, byte[] work) {
    static WholeSchedule read(Tables tables, String name) {
        StoredSchedule schedule = row(tables, name);
        return new WholeSchedule(schedule, tables.schedules().work(name).orElseThrow(() -> unknown(name)));
    }

    static StoredSchedule row(Tables tables, String name) {
        return Optional.of(name)
                .filter(Names::isName)
                .flatMap(tables.schedules()::find)
                .orElseThrow(() -> unknown(name));
    }

    ScheduleView view() {
        return ScheduleView.whole(schedule, work);
    }

    ScheduledWork readWork(Submissions submissions) {
        return ScheduledWork.read(submissions, schedule.batch(), work);
    }

    private static Refusal unknown(String name) {
        return Refusal.notFound("there is no schedule named " + name);
    }
}
