package dev.sluice.store.sql;

import static dev.sluice.store.sql.Layout.number;
import static dev.sluice.store.sql.Layout.text;

import dev.sluice.job.Attempt;
import dev.sluice.job.ClaimStatus;
import dev.sluice.store.AttemptTable;
import java.util.Collection;
import java.util.List;

final class SqlAttempts extends SqlTable<AttemptTable.Id, Attempt> implements AttemptTable {
    private static final Statements<Id, Attempt> SQL = new Statements<>(new Layout<Id, Attempt>(
            "attempts",
            List.of(number("job", Id::job), number("number", Id::number)),
            row -> new Id(row.number(), row.integer()),
            List.of(),
            List.of(
                    number("started_at", Attempt::startedAt),
                    number("ended_at", Attempt::endedAt),
                    text("error", Attempt::error),
                    text(
                            "paused",
                            attempt -> attempt.paused() == null
                                    ? null
                                    : attempt.paused().name()),
                    text("worker", Attempt::worker),
                    number("secret", Attempt::secret),
                    text("claim", attempt -> attempt.claim().name())),
            (id, row) -> new Attempt(
                    id.number(),
                    row.time(),
                    row.timeOrNull(),
                    row.textOrNull(),
                    AttemptsJson.pause(row.textOrNull()),
                    row.textOrNull(),
                    row.number(),
                    ClaimStatus.valueOf(row.text()))));

    SqlAttempts(Session session) {
        super(session, SQL, Use.BLIND);
    }

    @Override
    public List<Attempt> of(long job) {
        return session.query(SQL.select + "WHERE job = ? ORDER BY number", SQL.layout::value, job);
    }

    @Override
    public void deleteFor(Collection<Long> jobs) {
        deleteUnder(jobs);
    }
}
