package dev.sluice.service;

import dev.sluice.engine.state.Unknown;
import dev.sluice.job.Job;
import dev.sluice.job.Limits;
import dev.sluice.job.Masks;
import dev.sluice.job.json.RawJson;
import dev.sluice.service.view.JobSummary;
import dev.sluice.service.view.JobView;
import dev.sluice.store.Asked;
import dev.sluice.store.EdgeTable;
import dev.sluice.store.Tables;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A job with its parts, as it leaves the store. Masking them is left to the caller's thread. */
record WholeJob(
        Job job,
        RawJson input,
        @Nullable RawJson result,
        @Nullable RawJson stack,
        @Nullable List<String> after) {

    static WholeJob read(Tables tables, String id) {
        return of(tables, tables.jobs().byId(id).orElseThrow(() -> Unknown.job(id)));
    }

    static WholeJob of(Tables tables, Job job) {
        long seq = job.seq();
        Asked<Map<Long, RawJson>> result = tables.results().find(List.of(seq));
        Asked<Map<Long, RawJson>> stack = tables.stacks().find(List.of(seq));
        RawJson input = tables.input(seq).orElse(RawJson.NULL);
        return new WholeJob(
                tables.attempts().complete(job),
                input,
                result.await().get(seq),
                stack.await().get(seq),
                job.upstream() == null ? null : after(tables, seq));
    }

    JobView view() {
        return new JobView(JobSummary.of(job), Masks.input(input), result, stack, after);
    }

    private static List<String> after(Tables tables, long step) {
        // The edges to spawned jobs have no name, and come last.
        return tables.edges().of(step, 0, Limits.BATCH_JOBS).stream()
                .map(EdgeTable.Edge::name)
                .filter(Objects::nonNull)
                .toList();
    }
}
