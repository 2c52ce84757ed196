package dev.sluice.store.sql;

import static dev.sluice.store.sql.Layout.number;
import static dev.sluice.store.sql.Layout.text;
import static dev.sluice.store.sql.Session.each;
import static dev.sluice.store.sql.Session.values;
import static java.util.Objects.requireNonNull;

import dev.sluice.job.Counts;
import dev.sluice.job.Job;
import dev.sluice.job.State;
import dev.sluice.store.Finished;
import dev.sluice.store.JobFilter;
import dev.sluice.store.JobTable;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A job has one row, and few index entries. Those cost more than the row's width: to split it into a fixed and a changing part
 * would spare PostgreSQL only about a twentieth of its work.
 */
final class SqlJobs extends CachedTable<Long, Job> implements JobTable {

    /** A replica's name is a UUID. */
    private static final String AFTER_EVERY_REPLICA = "~";

    private record Label(String name, String value, long job) {}

    private static final Statements<Label, Label> LABELS = new Statements<>(Layout.<Label>ofKeys(
            "labels",
            List.of(text("name", Label::name), text("value", Label::value), number("job", Label::job)),
            row -> new Label(row.text(), row.text(), row.number())));

    SqlJobs(Session session) {
        super(session, "jobs", new SqlTable<>(session, JobRows.SQL, SqlTable.Use.READ_FIRST) {
            @Override
            public void write(List<Change<Long, Job>> changes) {
                Map<Boolean, List<Change<Long, Job>>> narrow =
                        changes.stream().collect(Collectors.partitioningBy(SqlJobs::isOfStepsAlone));
                new SqlTable<>(session, JobRows.STEPS_ALONE, Use.READ_FIRST).write(requireNonNull(narrow.get(true)));
                super.write(requireNonNull(narrow.get(false)));
            }

            @Override
            boolean keepsFixedColumns(Job before, Job after) {
                return before.spec().equals(after.spec())
                        && Objects.equals(before.batch(), after.batch())
                        && before.createdAt().equals(after.createdAt());
            }
        });
    }

    @Override
    @Nullable
    String lockOf(Long seq, @Nullable Job job) {
        return job == null ? null : job.spec().queue();
    }

    @Override
    public List<Long> newest(JobFilter filter, long before, int limit) {
        return new JobSearch(session, filter, before, limit).newest();
    }

    /** It leaps from each name to the next, since DISTINCT would read every label. */
    @Override
    public List<String> labelNames(String value, int among) {
        String sql = """
                WITH RECURSIVE known(name, place) AS (
                    SELECT min(name), 1 FROM labels
                    UNION ALL
                    SELECT (SELECT min(name) FROM labels WHERE name > known.name), place + 1
                    FROM known WHERE name IS NOT NULL AND place < ?)
                SELECT name FROM known
                WHERE EXISTS (SELECT 1 FROM labels WHERE name = known.name AND value = ? LIMIT 1 OFFSET 0)
                ORDER BY place""";
        return session.query(sql, Row::text, among, value);
    }

    @Override
    public List<Finished> finishedBefore(State state, Map<String, Instant> cutoffs, int most) {
        return finished(state).before(cutoffs, most);
    }

    @Override
    public List<Finished> finishedAfter(State state, Map<String, Instant> cutoffs, int most) {
        return finished(state).after(cutoffs, most);
    }

    private FinishScan finished(State state) {
        String sql = "SELECT seq, queue, finished_at FROM jobs " + session.using("jobs_by_finish")
                + "WHERE finished_at IS NOT NULL AND batch IS NULL AND joiners IS NULL AND queue = ? AND state = ?";
        return new FinishScan(session, sql, state.label());
    }

    /** It looks only between the names of the live replicas, and so steps over none of their jobs, running or done. */
    @Override
    public List<Job> abandoned(String replica, Instant now, int limit) {
        NavigableSet<String> live = new TreeSet<>(List.of(replica, "", AFTER_EVERY_REPLICA));
        live.addAll(session.query("SELECT id FROM replicas WHERE held_until >= ?", Row::text, now));
        String sql = JobRows.SQL.select + session.using("jobs_running")
                + "WHERE state = 'running' AND wake_at IS NULL AND owner > ? AND owner < ? LIMIT ?";
        return session
                .askSized(
                        sql,
                        JobRows::job,
                        each(live.headSet(AFTER_EVERY_REPLICA), name -> values(name, live.higher(name), limit)))
                .await()
                .stream()
                .limit(limit)
                .toList();
    }

    @Override
    public List<Finished> lastFailed(List<String> queues, int most) {
        String sql = "SELECT seq, queue, finished_at FROM jobs " + session.using("jobs_failed")
                + "WHERE state = 'failed' AND queue = ? ORDER BY finished_at DESC LIMIT ?";
        return session.askEach(sql, Row::finished, each(queues, queue -> values(queue, most)))
                .await();
    }

    @Override
    public Map<String, Counts> retryingByQueue() {
        String sql = "SELECT queue, state, count(*) FROM " + retryingJobs() + " GROUP BY queue, state";
        return session
                .query(sql, row -> Map.entry(row.text(), Counts.NONE.plus(State.of(row.text()), row.number())))
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue, Counts::plus));
    }

    /** The sum keeps the planner from walking all jobs in that order. */
    @Override
    public List<Long> retrying(String queue, long before, int limit) {
        String sql =
                "SELECT seq FROM " + retryingJobs() + " WHERE queue = ? AND seq + 0 < ? ORDER BY seq + 0 DESC LIMIT ?";
        return session.query(sql, Row::number, queue, before, limit);
    }

    private String retryingJobs() {
        return """
                (SELECT seq, queue, state FROM jobs %sWHERE error IS NOT NULL AND state IN ('scheduled', 'queued') UNION ALL
                SELECT seq, queue, state FROM jobs %sWHERE error IS NOT NULL AND state = 'running') AS retrying""".formatted(session.using("jobs_by_retry"), session.using("jobs_running"));
    }

    @Override
    public List<Running> runningByWorker() {
        return session.query(
                "SELECT owner, queue, count(*) FROM jobs WHERE state = 'running' AND lease IS NOT NULL GROUP BY owner, queue",
                row -> new Running(row.text(), row.text(), row.number()));
    }

    @Override
    public void write(List<Change<Long, Job>> changes) {
        super.write(changes);
        new SqlMembers(session).follow(changes);
        if (session.floors().areInUse()) {
            changes.stream().map(Change::after).filter(Objects::nonNull).forEach(this::lowerFloors);
        }
        SqlTable.derive(session, LABELS, changes, SqlJobs::labels);
    }

    /** So that an outcome need not read its job back. */
    @Override
    boolean isWorthKeeping(Job job) {
        return job.state() == State.RUNNING && job.bytes() < LARGEST_KEPT;
    }

    /** A job that comes back to its queue has the time that it first fell due, and its expiry may have passed. */
    private void lowerFloors(Job job) {
        session.floors().lower(ScanFloors.WAKE, "", job.wakeAt());
        session.floors().lower(ScanFloors.WAIT, job.spec().queue(), job.state() == State.QUEUED ? job.runAt() : null);
    }

    private static boolean isOfStepsAlone(Change<Long, Job> change) {
        Job before = change.before();
        Job after = change.after();
        return before != null
                && after != null
                && before.state() == after.state()
                && before.with(after.steps()).equals(after);
    }

    private static List<Label> labels(Job job) {
        List<Map.Entry<String, String>> labels = JobFilter.indexed(job);
        return labels.isEmpty()
                ? List.of()
                : labels.stream()
                        .map(label -> new Label(label.getKey(), label.getValue(), job.seq()))
                        .toList();
    }
}
