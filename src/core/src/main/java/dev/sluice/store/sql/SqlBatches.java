package dev.sluice.store.sql;

import static dev.sluice.store.sql.Layout.flag;
import static dev.sluice.store.sql.Layout.number;
import static dev.sluice.store.sql.Layout.text;

import dev.sluice.job.Batch;
import dev.sluice.job.Callback;
import dev.sluice.job.Counts;
import dev.sluice.store.BatchTable;
import dev.sluice.store.Finished;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

final class SqlBatches extends CachedTable<Long, Batch> implements BatchTable {
    private static final Statements<Long, Batch> SQL = new Statements<>(
            new Layout<Long, Batch>(
                    "batches",
                    List.of(number("seq", seq -> seq)),
                    Row::number,
                    List.of(
                            text("id", Batch::id),
                            number("created_at", Batch::createdAt),
                            text(
                                    "callback",
                                    batch -> batch.callback() == null
                                            ? null
                                            : batch.callback().text()),
                            text("queue", batch -> batch.queues().get(0))),
                    Layout.counts(
                            Batch::counts,
                            List.of(
                                    number("finished_at", Batch::finishedAt),
                                    text(
                                            "other_queues",
                                            batch -> String.join(
                                                    ",",
                                                    batch.queues()
                                                            .subList(
                                                                    1,
                                                                    batch.queues()
                                                                            .size()))),
                                    number("edges", Batch::edges),
                                    number("setbacks", Batch::setbacks),
                                    text("schedule", Batch::schedule),
                                    flag("all_succeeded", Batch::hasSucceeded))),
                    (seq, row) -> batch(row)),
            Statements.Changes.OFTEN,
            "callback");

    SqlBatches(Session session) {
        super(session, SQL);
    }

    /** A writer holds all its queues, and the first never changes. */
    @Override
    @Nullable
    String lockOf(Long seq, @Nullable Batch batch) {
        return batch == null ? null : batch.queues().get(0);
    }

    @Override
    public void write(List<Change<Long, Batch>> changes) {
        super.write(changes);
        new SqlMembers(session).forget(changes);
    }

    @Override
    public List<Long> newest(long before, int limit) {
        return session.query(
                "SELECT seq FROM batches WHERE seq < ? ORDER BY seq DESC LIMIT ?", Row::number, before, limit);
    }

    @Override
    public List<Finished> finishedBefore(boolean succeeded, Map<String, Instant> cutoffs, int each) {
        return finished(succeeded).before(cutoffs, each);
    }

    @Override
    public List<Finished> finishedAfter(boolean succeeded, Map<String, Instant> cutoffs, int each) {
        return finished(succeeded).after(cutoffs, each);
    }

    private FinishScan finished(boolean succeeded) {
        return new FinishScan(
                session,
                "SELECT seq, queue, finished_at FROM batches WHERE queue = ? AND all_succeeded = ?",
                succeeded);
    }

    @Override
    boolean isWorthKeeping(Batch batch) {
        return !batch.isFinished() && Callback.length(batch.callback()) < LARGEST_KEPT;
    }

    private static Batch batch(Row row) throws SQLException {
        String id = row.text();
        Instant createdAt = row.time();
        Callback callback = Callback.ofNullable(row.textOrNull());
        List<String> queues = new ArrayList<>(List.of(row.text()));
        Counts counts = row.counts();
        Instant finishedAt = row.timeOrNull();
        queues.addAll(row.names());
        return new Batch(
                id, createdAt, finishedAt, callback, counts, queues, row.integer(), row.integer(), row.textOrNull());
    }
}
