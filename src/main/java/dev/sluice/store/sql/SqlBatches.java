package dev.sluice.store.sql;

import static dev.sluice.store.sql.Session.values;

import dev.sluice.job.Batch;
import dev.sluice.job.Counts;
import dev.sluice.job.Ids;
import dev.sluice.store.BatchTable;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

record SqlBatches(Session session) implements BatchTable {
    private static final String SELECT = """
            SELECT id, created_at, finished_at, callback, scheduled, queued, running, succeeded, failed, cancelled
            FROM batches
            """;

    @Override
    public List<Batch> find(Collection<String> ids) {
        Set<String> wanted = new HashSet<>(ids);
        List<Long> seqs = ids.stream().map(Ids::seq).toList();
        return session.query(SELECT + "WHERE seq " + session.dialect().inNumbers(), SqlBatches::read, seqs).stream()
                .filter(batch -> wanted.contains(batch.id()))
                .toList();
    }

    @Override
    public List<Batch> list(long before, int limit) {
        return session.query(SELECT + "WHERE seq < ? ORDER BY seq DESC LIMIT ?", SqlBatches::read, before, limit);
    }

    @Override
    public List<Batch> finishedBefore(boolean allSucceeded, Instant cutoff, int limit) {
        return session.query(
                SELECT + "WHERE all_succeeded = ? AND finished_at < ? ORDER BY finished_at, seq LIMIT ?",
                SqlBatches::read,
                allSucceeded,
                cutoff,
                limit);
    }

    @Override
    public void save(Collection<Batch> batches) {
        session.updateEach("""
                INSERT INTO batches (seq, id, created_at, finished_at, all_succeeded, callback,
                    scheduled, queued, running, succeeded, failed, cancelled)
                VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
                ON CONFLICT (seq) DO UPDATE SET
                    finished_at = excluded.finished_at, all_succeeded = excluded.all_succeeded,
                    scheduled = excluded.scheduled, queued = excluded.queued, running = excluded.running,
                    succeeded = excluded.succeeded, failed = excluded.failed, cancelled = excluded.cancelled""", batches, batch -> {
            Counts jobs = batch.counts();
            return values(
                    batch.seq(),
                    batch.id(),
                    batch.createdAt(),
                    batch.finishedAt(),
                    batch.allSucceeded(),
                    batch.callback(),
                    jobs.scheduled(),
                    jobs.queued(),
                    jobs.running(),
                    jobs.succeeded(),
                    jobs.failed(),
                    jobs.cancelled());
        });
    }

    @Override
    public void delete(Batch batch) {
        session.update("DELETE FROM batches WHERE seq = ?", batch.seq());
    }

    private static Batch read(Row row) throws SQLException {
        return new Batch(row.text(), row.time(), row.timeOrNull(), row.textOrNull(), row.counts());
    }
}
