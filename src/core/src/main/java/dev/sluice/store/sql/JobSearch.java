package dev.sluice.store.sql;

import dev.sluice.job.State;
import dev.sluice.store.JobCounts;
import dev.sluice.store.JobFilter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds a page of jobs. An index for each mix of filters would slow every write, so there are few, and a filter that
 * leaves one of an index's columns open is answered by merging the ranges that the column can have.
 */
record JobSearch(Session session, JobFilter filter, long before, int limit) {
    private static final int MEMBERS_AT_ONCE = 500;

    private record Range(String state, String queue, String type) {}

    private record Found(long seq, Range range) {}

    /** The sequence numbers of the page. */
    List<Long> newest() {
        if (filter.scope().names() != null && filter.scope().names().isEmpty()) {
            return List.of();
        }
        if (!filter.indexed().isEmpty()) {
            Map.Entry<String, String> label = filter.indexed().get(0);
            Where where = tests(true);
            String sql =
                    "SELECT job FROM labels AS found WHERE name = ? AND value = ? AND job < ? AND EXISTS (SELECT 1 FROM jobs"
                            + " WHERE seq = found.job" + where.sql + " LIMIT 1 OFFSET 0) ORDER BY job DESC LIMIT ?";
            return session.query(
                    sql, Row::number, where.between(List.of(label.getKey(), label.getValue(), before), limit));
        }
        if (filter.batch() != null) {
            return members(filter.batch());
        }
        boolean narrowed = filter.queue() != null
                || filter.state() != null
                || filter.type() != null
                || filter.key() != null
                || filter.scope().names() != null;
        if (narrowed) {
            return merged();
        }
        Where where = tests(true);
        String sql = "SELECT seq FROM jobs WHERE seq < ?" + where.sql + " ORDER BY seq DESC LIMIT ?";
        return session.query(sql, Row::number, where.between(List.of(before), limit));
    }

    /** Looks through the batch's runs, as many at a time as should fill the page. */
    private List<Long> members(String batch) {
        Where where = tests(true);
        String sql = "SELECT seq FROM jobs " + session.usingKey() + "WHERE seq >= ? AND seq <= ?" + where.sql
                + " ORDER BY seq DESC LIMIT ?";
        List<Long> page = new ArrayList<>();
        for (long below = before; page.size() < limit; ) {
            List<@Nullable Object[]> asked = new ArrayList<>();
            long jobs = 0;
            for (SqlMembers.Run run : new SqlMembers(session).newest(batch, below, MEMBERS_AT_ONCE)) {
                if (jobs < Math.max(limit, MEMBERS_AT_ONCE)) {
                    asked.add(where.between(List.of(run.first(), Math.min(run.last(), below - 1)), limit));
                    jobs += run.last() - run.first() + 1;
                    below = run.first();
                }
            }
            if (asked.isEmpty()) {
                break;
            }
            page.addAll(session.askEach(sql, Row::number, asked).await());
        }
        return pageOf(page.stream());
    }

    private List<Long> merged() {
        Collection<Range> ranges = new HashSet<>();
        JobCounts counts = new JobCounts(new SqlCounts(session));
        (filter.queue() == null
                        ? counts.all()
                        : counts.find(List.of(filter.queue())).await())
                .forEach((queue, byType) -> byType.forEach((type, jobs) -> filter.states().stream()
                        .filter(state -> jobs.of(state) > 0 && filter.matches(queue, type))
                        .forEach(state -> ranges.add(new Range(state.label(), queue, type)))));
        boolean seeksRunning =
                filter.key() == null && ranges.removeIf(range -> range.state.equals(State.RUNNING.label()));
        // Only the ranges with the newest first jobs can reach the page.
        Collection<Range> reaching = ranges.size() <= limit
                ? ranges
                : newest(ranges, 1).map(Found::range).toList();
        return pageOf(
                Stream.concat(newest(reaching, limit).map(Found::seq), seeksRunning ? running() : Stream.empty()));
    }

    /** Running jobs are few, and have no index by age. The sum keeps the planner from walking all jobs in that order. */
    private Stream<Long> running() {
        Where where = tests(true);
        String sql = "SELECT seq FROM jobs " + session.using("jobs_running") + "WHERE state = 'running' AND seq + 0 < ?"
                + where.sql + " ORDER BY seq + 0 DESC LIMIT ?";
        return session.query(sql, Row::number, where.between(List.of(before), limit)).stream();
    }

    private List<Long> pageOf(Stream<Long> found) {
        return found.sorted(Comparator.reverseOrder()).limit(limit).toList();
    }

    private Stream<Found> newest(Collection<Range> ranges, int each) {
        Where where = tests(false);
        String sql = "SELECT seq, state, queue, type FROM jobs "
                + (filter.key() == null
                        ? session.using("jobs_by_state") + "WHERE state <> 'running' AND "
                        : session.using("jobs_by_key") + "WHERE ")
                + "state = ? AND queue = ? AND type = ? AND seq < ?" + where.sql + " ORDER BY seq DESC LIMIT ?";
        return session
                .askEach(
                        sql,
                        row -> new Found(row.number(), new Range(row.text(), row.text(), row.text())),
                        Session.each(
                                ranges,
                                range -> where.between(List.of(range.state, range.queue, range.type, before), each)))
                .await()
                .stream()
                .sorted(Comparator.comparingLong(Found::seq).reversed())
                .limit(limit);
    }

    /** @param withRange whether to test what a range would settle */
    private Where tests(boolean withRange) {
        Where where = new Where();
        where.and("batch = ?", filter.batch());
        where.and("key <> '' AND key = ?", filter.key());
        where.and("created_at >= ?", filter.from());
        where.and("created_at < ?", filter.to());
        where.and(session.contains("error"), filter.error());
        filter.indexed().stream()
                .skip(1)
                .forEach(label -> where.andAll(
                        "EXISTS (SELECT 1 FROM labels WHERE name = ? AND value = ? AND job = seq LIMIT 1 OFFSET 0)",
                        List.of(label.getKey(), label.getValue())));
        if (withRange) {
            where.and(
                    "state = ?", filter.state() == null ? null : filter.state().label());
            where.and("queue = ?", filter.queue());
            where.and("type = ?", filter.type());
            Set<String> allowed = filter.scope().names();
            if (allowed != null) {
                where.andAll("queue IN (?" + ", ?".repeat(allowed.size() - 1) + ")", allowed);
            }
        }
        return where;
    }

    private static final class Where {
        final StringBuilder sql = new StringBuilder();
        final List<Object> parameters = new ArrayList<>();

        void and(String test, @Nullable Object value) {
            if (value != null) {
                andAll(test, List.of(value));
            }
        }

        void andAll(String test, Collection<?> values) {
            sql.append(" AND ").append(test);
            parameters.addAll(values);
        }

        /** The parameters of a query that has these tests between its own. */
        @Nullable
        Object[] between(List<Object> first, int limit) {
            return Stream.of(first, parameters, List.of(limit))
                    .flatMap(List::stream)
                    .toArray();
        }
    }
}
