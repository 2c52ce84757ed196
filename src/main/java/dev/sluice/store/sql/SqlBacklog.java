package dev.sluice.store.sql;

import static dev.sluice.store.sql.JobRows.SELECT;

import dev.sluice.job.Job;
import dev.sluice.job.Lane;
import dev.sluice.store.Backlog;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

record SqlBacklog(Session session) implements Backlog {

    /** Jumps from turn to turn in the index, where DISTINCT would read every queued job. */
    @Override
    public List<String> turns(String queue, Lane lane, String from, int limit) {
        String sql = """
                WITH RECURSIVE step (found) AS (
                    SELECT (SELECT turn FROM jobs
                            WHERE state = 'queued' AND queue = ? AND lane = ? AND turn >= ? ORDER BY turn LIMIT 1)
                    UNION ALL
                    SELECT (SELECT turn FROM jobs
                            WHERE state = 'queued' AND queue = ? AND lane = ? AND turn > found ORDER BY turn LIMIT 1)
                    FROM step WHERE found IS NOT NULL)
                SELECT found FROM step WHERE found IS NOT NULL LIMIT ?""";
        return session.query(sql, Row::text, queue, lane.label(), from, queue, lane.label(), limit);
    }

    @Override
    public List<Job> heads(String queue, Lane lane, Collection<String> turns, int each) {
        String head = """
                SELECT seq FROM jobs WHERE state = 'queued' AND queue = ? AND lane = ? AND turn = turn.value
                ORDER BY run_at, seq LIMIT ?""";
        String sql = "SELECT " + JobRows.COLUMNS + session.dialect().jobsForEachTurn(head);
        List<Job> heads = session.query(sql, JobRows::read, turns, queue, lane.label(), each);
        heads.sort(Comparator.comparing(Job::runAt).thenComparingLong(Job::seq));
        return heads;
    }

    @Override
    public Optional<Job> oldest(String queue) {
        String from = SELECT + session.dialect().using("jobs_by_wait");
        return session.first(
                from + "WHERE state = 'queued' AND queue = ? ORDER BY run_at LIMIT 1", JobRows::read, queue);
    }

    @Override
    public List<Job> due(Instant now, int limit) {
        String from = SELECT + session.dialect().using("jobs_by_due");
        return session.query(
                from + "WHERE state = 'scheduled' AND run_at <= ? ORDER BY run_at, seq LIMIT ?",
                JobRows::read,
                now,
                limit);
    }

    @Override
    public Optional<Instant> nextDue() {
        String from = "SELECT run_at FROM jobs " + session.dialect().using("jobs_by_due");
        return session.first(from + "WHERE state = 'scheduled' ORDER BY run_at LIMIT 1", Row::time);
    }
}
