package dev.sluice.store.sql;

import static dev.sluice.store.sql.JobRows.SELECT;
import static dev.sluice.store.sql.Session.values;

import dev.sluice.job.Attempt;
import dev.sluice.job.Ids;
import dev.sluice.job.Job;
import dev.sluice.job.State;
import dev.sluice.job.Token;
import dev.sluice.store.JobFilter;
import dev.sluice.store.JobTable;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

record SqlJobs(Session session) implements JobTable {

    @Override
    public List<Job> find(Collection<String> ids) {
        Set<String> wanted = new HashSet<>(ids);
        return bySeq(ids.stream().map(Ids::seq).toList()).stream()
                .filter(job -> wanted.contains(job.id()))
                .toList();
    }

    @Override
    public List<Job> list(JobFilter filter, long before, int limit) {
        return bySeq(new JobSearch(session, filter, before, limit).newest()).stream()
                .sorted(Comparator.comparingLong(Job::seq).reversed())
                .toList();
    }

    @Override
    public List<Job> finishedBefore(State state, Instant cutoff, int limit) {
        return session.query(
                SELECT + session.dialect().using("jobs_by_finish") + """
                WHERE finished_at IS NOT NULL AND batch IS NULL AND state = ? AND finished_at < ?
                ORDER BY finished_at, seq LIMIT ?""", JobRows::read, state.label(), cutoff, limit);
    }

    @Override
    public List<Token> heldBy(String replica) {
        return session.query(
                "SELECT id, attempts FROM jobs WHERE state = 'running' AND owner = ?",
                row -> {
                    String id = row.text();
                    List<Attempt> attempts = JobRows.attempts(row.text());
                    return new Token(id, attempts.get(attempts.size() - 1).number());
                },
                replica);
    }

    @Override
    public List<Job> abandoned(String replica, Instant now) {
        return session.query(SELECT + """
                WHERE state = 'running' AND owner <> ? AND owner NOT IN (SELECT id FROM leases WHERE until >= ?)""", JobRows::read, replica, now);
    }

    @Override
    public void insert(Collection<Job> jobs) {
        session.updateEach(JobRows.INSERT, jobs, JobRows::inserted);
    }

    @Override
    public void update(Collection<Job> jobs) {
        if (session.dialect().joinsInserts()) {
            session.updateEach(JobRows.UPSERT, jobs, JobRows::inserted);
        } else {
            session.updateEach(JobRows.UPDATE, jobs, JobRows::updated);
        }
    }

    @Override
    public void delete(Collection<Job> jobs) {
        session.updateEach("DELETE FROM jobs WHERE seq = ?", jobs, job -> values(job.seq()));
    }

    private List<Job> bySeq(List<Long> seqs) {
        return seqs.isEmpty()
                ? List.of()
                : session.query(SELECT + "WHERE seq " + session.dialect().inNumbers(), JobRows::read, seqs);
    }
}
