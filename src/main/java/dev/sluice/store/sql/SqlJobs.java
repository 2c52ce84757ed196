package dev.sluice.store.sql;

import static dev.sluice.store.sql.Layout.number;
import static dev.sluice.store.sql.Layout.text;
import static dev.sluice.store.sql.Session.each;
import static dev.sluice.store.sql.Session.values;

import dev.sluice.job.Job;
import dev.sluice.job.State;
import dev.sluice.store.JobFilter;
import dev.sluice.store.JobTable;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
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
    public List<Job> list(JobFilter filter, long before, int limit) {
        return load(new JobSearch(session, filter, before, limit).newest()).get().values().stream()
                .sorted(Comparator.comparingLong(Job::seq).reversed())
                .toList();
    }

    @Override
    public List<Job> finishedBefore(State state, Map<String, Instant> cutoffs, int most) {
        String sql = JobRows.SQL.select + session.using("jobs_by_finish") + """
                WHERE finished_at IS NOT NULL AND batch IS NULL AND queue = ? AND state = ? AND finished_at < ?
                ORDER BY finished_at LIMIT ?""";
        return session.askEach(
                        sql,
                        JobRows::job,
                        each(cutoffs.entrySet(), cut -> values(cut.getKey(), state.label(), cut.getValue(), most)))
                .get();
    }

    @Override
    public List<Job> abandoned(String replica, Instant now, int limit) {
        return session.query(JobRows.SQL.select + """
                WHERE state = 'running' AND lease IS NULL AND owner <> ?
                    AND owner NOT IN (SELECT id FROM replicas WHERE until >= ?) LIMIT ?""", JobRows::job, replica, now, limit);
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
                "SELECT owner, queue, count(*) FROM jobs WHERE state = 'running' AND pool LIKE '@%' GROUP BY owner, queue",
                row -> new Running(row.text(), row.text(), row.number()));
    }

    @Override
    void store(List<Change<Long, Job>> changes) {
        super.store(changes);
        derive(LABELS, changes, SqlJobs::labels);
    }

    @Override
    boolean keepsFixedColumns(Job before, Job after) {
        return before.spec().equals(after.spec());
    }

    /** So that an outcome need not read its job back. */
    @Override
    boolean isWorthKeeping(@Nullable Job job) {
        return job != null && job.state() == State.RUNNING;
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
