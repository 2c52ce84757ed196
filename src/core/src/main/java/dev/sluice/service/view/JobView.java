package dev.sluice.service.view;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.sluice.job.Job;
import dev.sluice.job.Limits;
import dev.sluice.job.Masks;
import dev.sluice.job.json.JsonShape;
import dev.sluice.job.json.RawJson;
import dev.sluice.store.Asked;
import dev.sluice.store.EdgeTable;
import dev.sluice.store.Tables;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/**
 * A whole job.
 *
 * @param stack the stack trace that a worker sent with the latest failure
 * @param after the names of the steps that it comes after
 */
@JsonShape
public record JobView(
        @JsonUnwrapped JobSummary summary,
        @Schema(implementation = Object.class) RawJson input,
        @Schema(implementation = Object.class) @Nullable RawJson result,

        @JsonInclude(JsonInclude.Include.NON_NULL) @Schema(implementation = String.class) @Nullable
        RawJson stack,

        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<String> after) {

    /** For a job that has just been stored. */
    public static JobView of(Job job, RawJson input) {
        return new JobView(JobSummary.of(job), Masks.input(input), null, null, null);
    }

    /**
     * Reads a job's parts.
     *
     * @param row is asked for after them, so that a job which is still to be read comes in the same round trip
     */
    public static JobView read(Tables tables, long seq, Asked<Job> row) {
        Asked<Map<Long, RawJson>> result = tables.results().find(List.of(seq));
        Asked<Map<Long, RawJson>> stack = tables.stacks().find(List.of(seq));
        RawJson input = Masks.input(tables.input(seq).orElse(RawJson.NULL));
        Job job = row.await();
        return new JobView(
                JobSummary.of(tables.attempts().complete(job)),
                input,
                result.await().get(seq),
                stack.await().get(seq),
                job.upstream() == null ? null : after(tables, seq));
    }

    /** The edges to spawned jobs have no name, and come last. */
    private static List<String> after(Tables tables, long step) {
        return tables.edges().of(step, 0, Limits.BATCH_JOBS).stream()
                .map(EdgeTable.Edge::name)
                .filter(Objects::nonNull)
                .toList();
    }
}
