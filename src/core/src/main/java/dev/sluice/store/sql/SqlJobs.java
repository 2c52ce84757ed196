package dev.sluice.store.sql;

import static dev.sluice.store.sql.Layout.number;
import static dev.sluice.store.sql.Layout.text;
import static dev.sluice.store.sql.Session.each;
import static dev.sluice.store.sql.Session.values;

import dev.sluice.job.Job;
import dev.sluice.job.State;
import dev.sluice.store.Finished;
import dev.sluice.store.JobFilter;
import dev.sluice.store.JobTable;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

final class SqlJobs extends SqlTable<Long, Job> implements JobTable {
    private record Label(String name, String value, long job) {}

    private static final Statements<Label, Label> LABELS = new Statements<>(Layout.<Label>ofKeys(
            "labels",
            List.of(text("name", Label::name), text("value", Label::value), number("job", Label::job)),
            row -> new Label(row.text(), row.text(), row.number())));

    SqlJobs(Session session) {
        super(session, JobRows.SQL, Use.HOT);
    }

    @Override
    public List<Long> newest(JobFilter filter, long before, int limit) {
        return new JobSearch(session, filter, before, limit).newest();
    }

    @Override
    public List<Finished> finishedBefore(State state, Map<String, Instant> cutoffs, int most) {
        return finished("finished_at < ? ORDER BY finished_at", state, cutoffs, most);
    }

    @Override
    public List<Finished> finishedAfter(State state, Map<String, Instant> cutoffs, int most) {
        return finished("finished_at > ? ORDER BY finished_at DESC", state, cutoffs, most);
    }

    private List<Finished> finished(String range, State state, Map<String, Instant> cutoffs, int most) {
        String sql = "SELECT seq, queue, finished_at FROM jobs " + session.using("jobs_by_finish")
                + "WHERE finished_at IS NOT NULL AND batch IS NULL AND queue = ? AND state = ? AND " + range
                + " LIMIT ?";
        return session.askEach(
                        sql,
                        Row::finished,
                        each(cutoffs.entrySet(), cut -> values(cut.getKey(), state.label(), cut.getValue(), most)))
                .await();
    }

    @Override
    public List<Job> abandoned(String replica, Instant now, int limit) {
        return session.askSized(JobRows.SQL.select + """
                WHERE state = 'running' AND lease IS NULL AND owner <> ?
                    AND owner NOT IN (SELECT id FROM replicas WHERE held_until >= ?) LIMIT ?""", JobRows::job, Session.once(replica, now, limit))
                .await();
    }

    @Override
    public Map<String, Long> retryingByQueue() {
        String sql = "SELECT queue, count(*) FROM jobs " + session.using("jobs_by_retry")
                + "WHERE error IS NOT NULL AND state IN ('scheduled', 'queued') GROUP BY queue";
        return session.query(sql, row -> Map.entry(row.text(), row.number())).stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    @Override
    public List<Running> runningByWorker() {
        return session.query(
                "SELECT owner, queue, count(*) FROM jobs WHERE state = 'running' AND lease IS NOT NULL GROUP BY owner, queue",
                row -> new Running(row.text(), row.text(), row.number()));
    }

    @Override
    void store(List<Change<Long, Job>> changes) {
        super.store(changes);
        derive(LABELS, changes, SqlJobs::labels);
    }

    @Override
    boolean keepsFixedColumns(Job before, Job after) {
        return before.spec().equals(after.spec())
                && Objects.equals(before.batch(), after.batch())
                && before.createdAt().equals(after.createdAt());
    }

    /** So that an outcome need not read its job back. */
    @Override
    boolean isWorthKeeping(@Nullable Job job) {
        return job != null && job.state() == State.RUNNING && job.bytes() < LARGEST_KEPT;
    }

    private static List<Label> labels(Job job) {
        Map<String, String> labels = job.spec().options().labels();
        return labels.isEmpty()
                ? List.of()
                : labels.entrySet().stream()
                        .map(label -> new Label(label.getKey(), label.getValue(), job.seq()))
                        .toList();
    }
}
