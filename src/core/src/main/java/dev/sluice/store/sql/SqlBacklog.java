package dev.sluice.store.sql;

import static dev.sluice.store.sql.Session.each;
import static dev.sluice.store.sql.Session.values;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.job.Job;
import dev.sluice.job.Payload;
import dev.sluice.job.State;
import dev.sluice.job.json.RawJson;
import dev.sluice.store.Asked;
import dev.sluice.store.Backlog;
import dev.sluice.store.LineId;
import dev.sluice.store.QueueType;
import dev.sluice.store.StoredKey;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

record SqlBacklog(Session session) implements Backlog {
    /** An input of up to this size comes with its job, and counts towards the size of its row. */
    private static final int SMALL_INPUT = 1024;

    private static final String HEADS = """
            SELECT CASE WHEN bytes < %1$d THEN bytes ELSE %1$d END + %2$s,
                (SELECT input FROM payloads WHERE job = seq AND upload IS NULL AND octet_length(input) <= %1$d)
            FROM jobs\s""".formatted(SMALL_INPUT, JobRows.SQL.selected);

    private static final String WAITING = "WHERE wake_at IS NOT NULL AND state <> 'running'";
    private static final String RUNNING = "WHERE state = 'running'";

    /** The job that a queue's wait is measured by. */
    private record First(String queue, Instant runAt, Instant createdAt) {
        Instant waitingSince() {
            return runAt.isAfter(createdAt) ? runAt : createdAt;
        }
    }

    /** The index is read in stretches, each from one priority's floor up to the next priority that has one. */
    @Override
    public Asked<List<ReadyLine>> ready(Map<QueueType, Slice<Map<Integer, Long>>> wanted) {
        List<@Nullable Object[]> stretches = new ArrayList<>();
        wanted.forEach((place, slice) -> {
            NavigableMap<Integer, Long> byRank = new TreeMap<>(Map.of(Integer.MIN_VALUE, 0L));
            slice.floor().forEach((priority, turn) -> byRank.put(-priority, turn));
            byRank.forEach((rank, turn) -> stretches.add(values(
                    place.queue(),
                    place.type(),
                    rank,
                    turn,
                    requireNonNullElse(byRank.higherKey(rank), Integer.MAX_VALUE),
                    slice.limit())));
        });
        Asked<List<ReadyLine>> found = session.askEach(
                SqlKeys.READY.select
                        + "WHERE queue = ? AND type = ? AND (rank, turn) >= (?, ?) AND rank < ? ORDER BY rank, turn, key LIMIT ?",
                SqlKeys.READY.layout::value,
                stretches);
        return () -> {
            Map<QueueType, Integer> taken = new HashMap<>();
            return found.await().stream()
                    .filter(line -> taken.merge(line.id().queueType(), 1, Integer::sum)
                            <= requireNonNull(wanted.get(line.id().queueType())).limit())
                    .toList();
        };
    }

    @Override
    public Asked<List<Head>> heads(Map<LineId, Slice<Position>> wanted) {
        return session.askSized(
                HEADS + session.using("jobs_by_line") + """
            WHERE state = 'queued' AND queue = ? AND key = ? AND type = ? AND priority = ? AND (run_at, seq) >= (?, ?)
            ORDER BY run_at, seq LIMIT ?""", SqlBacklog::head, each(wanted.entrySet(), head -> {
                    LineId line = head.getKey();
                    Position floor = head.getValue().floor();
                    return values(
                            line.key().queue(),
                            line.key().key(),
                            line.type(),
                            line.priority(),
                            floor.runAt(),
                            floor.seq(),
                            head.getValue().limit());
                }));
    }

    /** The queue is asked for as a range, so that no other index gives the order. */
    @Override
    public Asked<List<Job>> oldest(Map<StoredKey.Id, Slice<Long>> wanted, State state) {
        return session.askSized(jobs("jobs_by_key") + """
                WHERE key <> '' AND key = ? AND state = ? AND (queue, seq) >= (?, ?) AND queue <= ? ORDER BY queue, seq LIMIT ?""", JobRows::job, each(wanted.entrySet(), head -> {
            StoredKey.Id key = head.getKey();
            return values(
                    key.key(),
                    state.label(),
                    key.queue(),
                    head.getValue().floor(),
                    key.queue(),
                    head.getValue().limit());
        }));
    }

    @Override
    public Asked<List<Job>> named(Collection<Unique> names) {
        return session.askSized(
                jobs("jobs_by_unique")
                        + "WHERE finished_at IS NULL AND unique_name IS NOT NULL AND queue = ? AND unique_name = ?",
                JobRows::job,
                each(names, unique -> values(unique.queue(), unique.name())));
    }

    @Override
    public Asked<List<Job>> unsuccessful(Collection<Unique> names) {
        String sql = jobs("jobs_to_reopen") + """
                WHERE unique_name IS NOT NULL AND state IN ('failed', 'cancelled')
                    AND queue = ? AND unique_name = ? ORDER BY seq DESC LIMIT ?""";
        return session.askSized(
                sql, JobRows::job, each(names, unique -> values(unique.queue(), unique.name(), UNSUCCESSFUL)));
    }

    /** The last ready line is the least likely to be a dead one. */
    @Override
    public Asked<List<QueueType>> startable() {
        String sql = """
            SELECT queue, type FROM %s WHERE queued > 0
                AND EXISTS (SELECT 1 FROM ready WHERE queue = queue_types.queue AND type = queue_types.type
                    ORDER BY rank DESC, turn DESC LIMIT 1 OFFSET 0)
                AND NOT coalesce((SELECT paused FROM queues WHERE name = queue_types.queue%s), false)""";
        return session.ask(
                sql.formatted(session.everyRow(SqlCounts.SQL), session.latest(SqlQueues.SQL)),
                row -> new QueueType(row.text(), row.text()));
    }

    @Override
    public Asked<Optional<Instant>> nextWake() {
        ScanFloors.Scan scan = session.floors().of(ScanFloors.WAKE);
        long floor = scan.floor();
        long ceiling = scan.ceiling();
        Asked<List<Optional<Instant>>> next = session.ask(
                """
            SELECT min(first) FROM (
                SELECT min(wake_at) AS first FROM jobs %s AND wake_at BETWEEN ? AND ?
                UNION ALL SELECT min(wake_at) FROM jobs %s AND wake_at BETWEEN ? AND ?
                UNION ALL SELECT min(wake_at) FROM keys WHERE wake_at BETWEEN ? AND ?) AS any_of""".formatted(session.using("jobs_by_wake") + WAITING, session.using("jobs_running") + RUNNING),
                row -> Optional.ofNullable(row.timeOrNull()),
                floor,
                ceiling,
                floor,
                ceiling,
                floor,
                ceiling);
        return () -> {
            Optional<Instant> first = next.await().get(0);
            scan.found(first.orElse(null));
            return first;
        };
    }

    @Override
    public Asked<List<Job>> dueJobs(Instant by, int limit) {
        List<@Nullable Object[]> range =
                Session.once(session.floors().of(ScanFloors.WAKE).floor(), by, limit);
        String due = " AND wake_at BETWEEN ? AND ? ORDER BY wake_at";
        Asked<List<Job>> waiting =
                session.askSized(jobs("jobs_by_wake") + WAITING + due + ", seq LIMIT ?", JobRows::job, range);
        Asked<List<Job>> running =
                session.askSized(jobs("jobs_running") + RUNNING + due + " LIMIT ?", JobRows::job, range);
        return () -> Stream.concat(waiting.await().stream(), running.await().stream())
                // A damaged row may not show why it is due.
                .sorted(Comparator.comparing((Job job) -> requireNonNullElse(job.wakeAt(), Instant.MIN))
                        .thenComparingLong(Job::seq))
                .limit(limit)
                .toList();
    }

    @Override
    public Asked<List<StoredKey>> dueKeys(Instant by, int limit) {
        return session.ask(
                SqlKeys.SQL.select + "WHERE wake_at BETWEEN ? AND ? ORDER BY wake_at LIMIT ?",
                SqlKeys.SQL.layout::value,
                session.floors().of(ScanFloors.WAKE).floor(),
                by,
                limit);
    }

    @Override
    public Map<String, Instant> waitingSince(Collection<String> queues) {
        List<ScanFloors.Scan> scans = session.floors().of(ScanFloors.WAIT, queues);
        String sql = "SELECT queue, run_at, created_at FROM jobs " + session.using("jobs_by_wait")
                + "WHERE state = 'queued' AND queue = ? AND run_at >= ? ORDER BY run_at LIMIT 1";
        Map<String, Instant> runAt = new HashMap<>();
        Map<String, Instant> since = new HashMap<>();
        for (First job : first(sql, scans)) {
            runAt.put(job.queue, job.runAt);
            since.put(job.queue, job.waitingSince());
        }
        scans.forEach(scan -> scan.found(runAt.get(scan.queue())));
        return since;
    }

    /** It raises no floor, since the jobs that it steps over are still queued. */
    @Override
    public Map<String, Instant> waitingInOrderSince(Collection<String> queues) {
        String sql = "SELECT queue, run_at, created_at FROM jobs AS job " + session.using("jobs_by_wait")
                + "WHERE state = 'queued' AND queue = ? AND run_at >= ? AND %s AND %s ORDER BY run_at LIMIT 1"
                        .formatted(notBehindOneIn(State.SUSPENDED), notBehindOneIn(State.RUNNING));
        return first(sql, session.floors().of(ScanFloors.WAIT, queues)).stream()
                .collect(Collectors.toMap(First::queue, First::waitingSince));
    }

    /** Whether {@code job} is older than its key's durable functions in this state. It finds the first as {@link #oldest} does. */
    private String notBehindOneIn(State state) {
        return """
            seq <= coalesce((SELECT seq FROM jobs %s WHERE key <> '' AND key = job.key AND state = '%s' AND steps IS NOT NULL
                AND (queue, seq) >= (job.queue, 0) AND queue <= job.queue ORDER BY queue, seq LIMIT 1), seq)""".formatted(session.using("jobs_by_key"), state.label());
    }

    private List<First> first(String sql, List<ScanFloors.Scan> scans) {
        return session.askEach(
                        sql,
                        row -> new First(row.text(), row.time(), row.time()),
                        each(scans, scan -> values(scan.queue(), scan.floor())))
                .await();
    }

    private static Head head(Row row) throws SQLException {
        Job job = JobRows.job(row);
        row.skip(); // Its wake_at follows from the rest.
        byte[] input = row.bytesOrNull();
        return new Head(job, input == null ? null : new Payload(new RawJson(input), null));
    }

    private String jobs(String index) {
        return JobRows.SQL.select + session.using(index);
    }
}
