package dev.sluice.store;

import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Schedules. What one submits can be large, so it is fetched apart. */
public interface ScheduleTable {

    Optional<StoredSchedule> find(String name);

    /** The newest schedules whose sequence number is below {@code before}, newest first. */
    List<StoredSchedule> list(long before, int limit);

    /** The names of the schedules whose next firing has come, earliest first. */
    List<String> due(Instant now);

    /** The JSON of the job or batch that a schedule submits. */
    Optional<byte[]> work(String name);

    /** Adds a schedule, or replaces the one of that name. */
    void save(StoredSchedule schedule, byte[] work);

    /** Changes a schedule and keeps its work. */
    void update(StoredSchedule schedule);

    void delete(String name);
}
