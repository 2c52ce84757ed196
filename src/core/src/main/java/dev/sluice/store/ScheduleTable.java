package dev.sluice.store;

import java.time.Instant;
import java.util.List;

/** Schedules by name. What one submits can be large, so it is kept apart. */
public interface ScheduleTable extends Table<String, StoredSchedule> {

    /** The newest schedules whose sequence number is below {@code before}, newest first. */
    List<StoredSchedule> list(long before, int limit);

    /** The names of the schedules whose next firing has come, earliest first. */
    List<String> due(Instant now);
}
