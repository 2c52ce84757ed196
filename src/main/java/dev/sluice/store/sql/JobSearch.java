package dev.sluice.store.sql;

import dev.sluice.job.State;
import dev.sluice.store.JobFilter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds a page of jobs. An index for each mix of filters would slow every write, so there are three, and a filter that
 * leaves one of an index's columns open is answered by merging the few ranges that the column can have.
 */
record JobSearch(Session session, JobFilter filter, long before, int limit) {

    /** The sequence numbers of the page. */
    List<Long> newest() {
        Set<JobFilter> ranges = new HashSet<>();
        String index;
        if (filter.batch() != null) {
            index = session.dialect().using("jobs_by_batch");
            ranges.add(filter);
        } else if (filter.equals(JobFilter.ALL)) {
            index = "";
            ranges.add(filter);
        } else {
            index = session.dialect().using(filter.key() == null ? "jobs_by_state" : "jobs_by_key");
            new SqlQueues(session).counts().forEach((kind, counts) -> {
                for (State state : filter.states()) {
                    if (filter.matches(kind) && counts.of(state) > 0) {
                        ranges.add(new JobFilter(kind.queue(), state, kind.type(), filter.key(), null));
                    }
                }
            });
        }
        return ranges.stream()
                .flatMap(range -> newest(index, range).stream())
                .sorted(Comparator.reverseOrder())
                .limit(limit)
                .toList();
    }

    private List<Long> newest(String index, JobFilter range) {
        StringBuilder sql = new StringBuilder("SELECT seq FROM jobs " + index + "WHERE seq < ?");
        List<Object> parameters = new ArrayList<>(List.of(before));
        and(sql, parameters, "batch = ?", range.batch());
        and(sql, parameters, "turn <> '' AND turn = ?", range.key());
        and(
                sql,
                parameters,
                "state = ?",
                range.state() == null ? null : range.state().label());
        and(sql, parameters, "queue = ?", range.queue());
        and(sql, parameters, "type = ?", range.type());
        parameters.add(limit);
        return session.query(sql + " ORDER BY seq DESC LIMIT ?", Row::number, parameters.toArray());
    }

    private static void and(StringBuilder sql, List<Object> parameters, String test, @Nullable String value) {
        if (value != null) {
            sql.append(" AND ").append(test);
            parameters.add(value);
        }
    }
}
