package dev.sluice.store.sql;

import dev.sluice.job.Batch;
import dev.sluice.job.Job;
import dev.sluice.store.Table;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Which jobs a batch has. An index on the jobs would be written again at each change of their state, so this is a table, with
 * one row for each run of consecutive jobs. A run may name jobs that have left.
 */
record SqlMembers(Session session) {
    record Run(String batch, long first, long last) {}

    private static final Statements<Run, Run> SQL = new Statements<>(Layout.<Run>ofKeys(
            "members",
            List.of(
                    Layout.text("batch", Run::batch),
                    Layout.number("first_job", Run::first),
                    Layout.number("last_job", Run::last)),
            row -> new Run(row.text(), row.number(), row.number())));

    /** A batch's runs that begin below a sequence number, newest first. */
    List<Run> newest(String batch, long before, int limit) {
        return session.query(
                SQL.select + "WHERE batch = ? AND first_job < ? ORDER BY first_job DESC LIMIT ?",
                SQL.layout::value,
                batch,
                before,
                limit);
    }

    /** Follows the jobs that have joined or left a batch, once they are written. */
    void follow(List<Table.Change<Long, Job>> changes) {
        addJoined(changes);
        dropEmptied(changes);
    }

    private void addJoined(List<Table.Change<Long, Job>> changes) {
        List<Run> runs = new ArrayList<>();
        for (Table.Change<Long, Job> change : changes) {
            String batch = batchOf(change.after());
            if (batch != null && !batch.equals(batchOf(change.before()))) {
                long seq = change.key();
                Run last = runs.isEmpty() ? null : runs.get(runs.size() - 1);
                if (last != null && last.last == seq - 1 && last.batch.equals(batch)) {
                    runs.set(runs.size() - 1, new Run(batch, last.first, seq));
                } else {
                    runs.add(new Run(batch, seq, seq));
                }
            }
        }
        session.insertEach(SQL, Session.each(runs, SQL.layout::keyOf), "");
    }

    /** A large batch is deleted in pieces, and each must not first look through the runs of those before. */
    private void dropEmptied(List<Table.Change<Long, Job>> changes) {
        Map<String, LongSummaryStatistics> left = new HashMap<>();
        for (Table.Change<Long, Job> change : changes) {
            String batch = batchOf(change.before());
            if (batch != null && !batch.equals(batchOf(change.after()))) {
                left.computeIfAbsent(batch, absent -> new LongSummaryStatistics())
                        .accept(change.key());
            }
        }
        session.deleteEach(
                "members",
                """
            batch = ? AND first_job BETWEEN ? AND ? AND NOT EXISTS (
                SELECT 1 FROM jobs WHERE seq BETWEEN first_job AND last_job AND jobs.batch = members.batch LIMIT 1 OFFSET 0)""",
                Session.each(
                        left.entrySet(),
                        jobs -> Session.values(
                                jobs.getKey(),
                                jobs.getValue().getMin(),
                                jobs.getValue().getMax())));
    }

    /** Drops the runs of the batches that are deleted. */
    void forget(List<Table.Change<Long, Batch>> changes) {
        List<@Nullable Object[]> deleted = new ArrayList<>();
        for (Table.Change<Long, Batch> change : changes) {
            if (change.before() != null && change.after() == null) {
                deleted.add(Session.values(change.before().id()));
            }
        }
        session.deleteEach("members", "batch = ?", deleted);
    }

    private static @Nullable String batchOf(@Nullable Job job) {
        return job == null ? null : job.batch();
    }
}
