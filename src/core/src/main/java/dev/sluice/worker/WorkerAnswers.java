package dev.sluice.worker;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.sluice.engine.claim.Claimed;
import dev.sluice.engine.command.ClaimState;
import dev.sluice.job.Claim;
import dev.sluice.job.ClaimStatus;
import dev.sluice.job.Job;
import dev.sluice.job.JobSpec;
import dev.sluice.job.Lease;
import dev.sluice.job.Suspicion;
import dev.sluice.job.Times;
import dev.sluice.job.Trace;
import dev.sluice.job.json.JsonShape;
import dev.sluice.job.json.RawJson;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** What workers are told. */
@JsonShape
public final class WorkerAnswers {

    private WorkerAnswers() {}

    /**
     * A job with its claim. Its input is not masked.
     *
     * @param steps how many entries it has stored
     * @param alone whether it is to run with no other job in its process
     */
    public record ClaimedJob(
            String id,
            String claim,
            String type,
            String queue,
            @Nullable String key,
            Map<String, String> labels,
            @Schema(implementation = Object.class) RawJson input,
            int attempt,
            @Schema(implementation = Object.class) @Nullable RawJson checkpoint,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) int steps,
            @Nullable String traceparent,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            String tracestate,

            Instant leaseUntil,
            String timeout,
            @Nullable String batch,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            String name,

            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean alone) {

        static ClaimedJob of(Claimed claimed, @Nullable Trace trace) {
            Job job = claimed.job();
            JobSpec spec = job.spec();
            Claim claim = job.claim();
            return new ClaimedJob(
                    job.id(),
                    claim.text(),
                    spec.type(),
                    spec.queue(),
                    spec.key(),
                    spec.options().labels(),
                    claimed.payload().input(),
                    claim.attempt(),
                    claimed.checkpoint(),
                    job.steps().entries(),
                    trace == null ? null : trace.traceparent(),
                    trace == null ? null : trace.tracestate(),
                    requireNonNull(job.lease()).until(),
                    Times.text(spec.timeout()),
                    job.batch(),
                    spec.options().name(),
                    Suspicion.runsAlone(job));
        }
    }

    /**
     * The answer to a claim.
     *
     * @param ahead whether all its jobs could have been claimed ahead, so that the next ones may be worth claiming so
     */
    public record Round(
            List<ClaimedJob> items,
            List<Settled> settled,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean ahead) {}

    /**
     * What became of one outcome.
     *
     * @param status {@code settled}, {@code cancelled} or {@code lost}; or {@code invalid}, with an error
     */
    public record Settled(
            @Nullable String claim,
            String status,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            String error) {}

    public record Settlement(List<Settled> items) {}

    /**
     * How one claim stands.
     *
     * @param status {@code held}, {@code cancelled} or {@code lost}
     */
    public record Beat(
            String claim, ClaimStatus status, @Nullable Instant leaseUntil) {

        static Beat of(String claim, ClaimState state) {
            Lease lease = state.lease();
            return new Beat(
                    claim,
                    state.status() == ClaimStatus.SETTLED ? ClaimStatus.LOST : state.status(),
                    lease == null ? null : lease.until());
        }
    }

    public record Beats(List<Beat> items) {}

    public record Stopped(String worker) {}
}
