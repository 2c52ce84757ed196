package dev.sluice.store.sql;

import static dev.sluice.store.sql.Layout.flag;
import static dev.sluice.store.sql.Layout.number;
import static dev.sluice.store.sql.Layout.text;

import dev.sluice.store.ScheduleTable;
import dev.sluice.store.StoredSchedule;
import dev.sluice.store.StoredSchedule.Firing;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

final class SqlSchedules extends SqlTable<String, StoredSchedule> implements ScheduleTable {
    private static final Statements<String, StoredSchedule> SQL = new Statements<>(new Layout<String, StoredSchedule>(
            "schedules",
            List.of(text("name", name -> name)),
            Row::text,
            List.of(),
            List.of(
                    number("seq", StoredSchedule::seq),
                    text("cron", StoredSchedule::cron),
                    text("zone", StoredSchedule::zone),
                    flag("is_batch", StoredSchedule::batch),
                    number("next_run_at", StoredSchedule::nextRunAt),
                    number("last_at", last(Firing::at)),
                    text("last_job", last(Firing::job)),
                    text("last_batch", last(Firing::batch)),
                    text("last_error", last(Firing::error)),
                    number("last_success_at", schedule -> schedule.tally().lastSuccessAt()),
                    number("skipped", schedule -> schedule.tally().skipped()),
                    number("last_skipped_at", schedule -> schedule.tally().lastSkippedAt())),
            (name, row) -> new StoredSchedule(
                    row.number(),
                    name,
                    row.text(),
                    row.text(),
                    row.flag(),
                    row.timeOrNull(),
                    firing(row.timeOrNull(), row.textOrNull(), row.textOrNull(), row.textOrNull()),
                    new StoredSchedule.Tally(row.timeOrNull(), row.number(), row.timeOrNull()))));

    SqlSchedules(Session session) {
        super(session, SQL, Use.READ_FIRST);
    }

    @Override
    public List<StoredSchedule> list(long before, int limit) {
        return session.query(SQL.select + "WHERE seq < ? ORDER BY seq DESC LIMIT ?", SQL.layout::value, before, limit);
    }

    @Override
    public List<String> due(Instant now) {
        return session.query(
                "SELECT name FROM schedules WHERE next_run_at <= ? ORDER BY next_run_at, seq", Row::text, now);
    }

    private static Function<StoredSchedule, @Nullable Object> last(Function<Firing, @Nullable Object> part) {
        return schedule -> schedule.last() == null ? null : part.apply(schedule.last());
    }

    private static @Nullable Firing firing(
            @Nullable Instant at, @Nullable String job, @Nullable String batch, @Nullable String error) {
        return at == null ? null : new Firing(at, job, batch, error);
    }
}
