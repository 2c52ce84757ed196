package dev.sluice.store.sql;

import dev.sluice.store.ScheduleTable;
import dev.sluice.store.StoredSchedule;
import dev.sluice.store.StoredSchedule.Firing;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

record SqlSchedules(Session session) implements ScheduleTable {
    private static final String SELECT = """
            SELECT seq, name, cron, zone, is_batch, next_run_at, last_at, last_job, last_batch, last_error
            FROM schedules
            """;

    @Override
    public Optional<StoredSchedule> find(String name) {
        return session.first(SELECT + "WHERE name = ?", SqlSchedules::read, name);
    }

    @Override
    public List<StoredSchedule> list(long before, int limit) {
        return session.query(SELECT + "WHERE seq < ? ORDER BY seq DESC LIMIT ?", SqlSchedules::read, before, limit);
    }

    @Override
    public List<String> due(Instant now) {
        return session.query(
                "SELECT name FROM schedules WHERE next_run_at <= ? ORDER BY next_run_at, seq", Row::text, now);
    }

    @Override
    public Optional<byte[]> work(String name) {
        return session.first("SELECT work FROM schedules WHERE name = ?", Row::bytes, name);
    }

    @Override
    public void save(StoredSchedule schedule, byte[] work) {
        delete(schedule.name());
        session.update(
                "INSERT INTO schedules (seq, name, cron, zone, is_batch, work) VALUES (?, ?, ?, ?, ?, ?)",
                schedule.seq(),
                schedule.name(),
                schedule.cron(),
                schedule.zone(),
                schedule.batch(),
                work);
        update(schedule);
    }

    @Override
    public void update(StoredSchedule schedule) {
        Optional<Firing> last = Optional.ofNullable(schedule.last());
        session.update(
                """
                UPDATE schedules SET next_run_at = ?, last_at = ?, last_job = ?, last_batch = ?, last_error = ?
                WHERE name = ?""",
                schedule.nextRunAt(),
                last.map(Firing::at).orElse(null),
                last.map(Firing::job).orElse(null),
                last.map(Firing::batch).orElse(null),
                last.map(Firing::error).orElse(null),
                schedule.name());
    }

    @Override
    public void delete(String name) {
        session.update("DELETE FROM schedules WHERE name = ?", name);
    }

    private static StoredSchedule read(Row row) throws SQLException {
        return new StoredSchedule(
                row.number(), row.text(), row.text(), row.text(), row.flag(), row.timeOrNull(), last(row));
    }

    private static @Nullable Firing last(Row row) throws SQLException {
        Instant at = row.timeOrNull();
        return at == null ? null : new Firing(at, row.textOrNull(), row.textOrNull(), row.textOrNull());
    }
}
