package dev.sluice.store.sql;

import static dev.sluice.store.sql.Session.each;
import static dev.sluice.store.sql.Session.values;

import dev.sluice.job.Job;
import dev.sluice.job.State;
import dev.sluice.store.Asked;
import dev.sluice.store.Backlog;
import dev.sluice.store.LineId;
import dev.sluice.store.QueueType;
import dev.sluice.store.StoredKey;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

record SqlBacklog(Session session) implements Backlog {

    @Override
    public Asked<List<ReadyLine>> ready(Map<QueueType, Integer> wanted) {
        return session.askEach(
                SqlKeys.READY.select + "WHERE queue = ? AND type = ? ORDER BY rank, turn, key LIMIT ?",
                SqlKeys.READY.layout::value,
                each(
                        wanted.entrySet(),
                        page -> values(page.getKey().queue(), page.getKey().type(), page.getValue())));
    }

    @Override
    public Asked<List<Job>> heads(Map<LineId, Integer> wanted) {
        return session.askSized(jobs("jobs_by_line") + """
                WHERE state = 'queued' AND queue = ? AND key = ? AND type = ? AND priority = ?
                ORDER BY run_at, seq LIMIT ?""", JobRows::job, each(wanted.entrySet(), head -> {
            LineId line = head.getKey();
            return values(line.key().queue(), line.key().key(), line.type(), line.priority(), head.getValue());
        }));
    }

    /** The queue is asked for as a range, so that no other index gives the order. */
    @Override
    public Asked<List<Job>> oldest(Map<StoredKey.Id, Integer> wanted, State state) {
        return session.askSized(jobs("jobs_by_key") + """
                WHERE key <> '' AND key = ? AND state = ? AND queue >= ? AND queue <= ? ORDER BY queue, seq LIMIT ?""", JobRows::job, each(wanted.entrySet(), head -> {
            StoredKey.Id key = head.getKey();
            return values(key.key(), state.label(), key.queue(), key.queue(), head.getValue());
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

    @Override
    public Asked<List<QueueType>> startable() {
        return session.ask("""
                SELECT queue, type FROM job_counts AS counts WHERE queued > 0
                    AND EXISTS (SELECT 1 FROM ready WHERE queue = counts.queue AND type = counts.type LIMIT 1 OFFSET 0)
                    AND NOT EXISTS (SELECT 1 FROM queues WHERE name = counts.queue AND paused LIMIT 1 OFFSET 0)""", row -> new QueueType(row.text(), row.text()));
    }

    @Override
    public Asked<Optional<Instant>> nextWake() {
        Asked<List<Optional<Instant>>> next = session.ask("""
                SELECT min(first) FROM (
                    SELECT min(wake_at) AS first FROM jobs WHERE wake_at IS NOT NULL
                    UNION ALL SELECT min(wake_at) FROM keys WHERE wake_at IS NOT NULL) AS either""", row -> Optional.ofNullable(row.timeOrNull()));
        return () -> next.await().get(0);
    }

    @Override
    public Asked<List<Job>> dueJobs(Instant now, int limit) {
        return session.askSized(
                jobs("jobs_by_wake") + "WHERE wake_at <= ? ORDER BY wake_at, seq LIMIT ?",
                JobRows::job,
                Session.once(now, limit));
    }

    @Override
    public Asked<List<StoredKey>> dueKeys(Instant now, int limit) {
        return session.ask(
                SqlKeys.SQL.select + "WHERE wake_at <= ? ORDER BY wake_at LIMIT ?",
                SqlKeys.SQL.layout::value,
                now,
                limit);
    }

    @Override
    public Map<String, Instant> waitingSince(Collection<String> queues) {
        String sql = "SELECT queue, run_at, created_at FROM jobs " + session.using("jobs_by_wait")
                + "WHERE state = 'queued' AND queue = ? ORDER BY run_at LIMIT 1";
        return session
                .askEach(
                        sql,
                        row -> Map.entry(row.text(), Instant.ofEpochMilli(Math.max(row.number(), row.number()))),
                        each(queues, queue -> values(queue)))
                .await()
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    private String jobs(String index) {
        return JobRows.SQL.select + session.using(index);
    }
}
