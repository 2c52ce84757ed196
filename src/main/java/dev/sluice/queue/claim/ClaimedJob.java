package dev.sluice.queue.claim;

import dev.sluice.job.Job;
import dev.sluice.job.JobContext;
import dev.sluice.job.JobFailure;
import dev.sluice.job.Lane;
import dev.sluice.job.Outcome;
import dev.sluice.job.Payload;
import dev.sluice.job.Progress;
import dev.sluice.job.Token;
import dev.sluice.queue.ledger.Writer;
import dev.sluice.queue.request.JobTypes;
import io.smallrye.mutiny.Uni;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A stored job that this replica has claimed. Whatever it reports is written under the claim's token. */
final class ClaimedJob implements Work {
    private final CompletableFuture<Boolean> revoked = new CompletableFuture<>();
    private final Job job;
    private final Payload payload;
    private final JobTypes types;
    private final Writer writer;
    private final HeldClaims held;

    ClaimedJob(Job job, Payload payload, JobTypes types, Writer writer, HeldClaims held) {
        this.job = job;
        this.payload = payload;
        this.types = types;
        this.writer = writer;
        this.held = held;
    }

    Token token() {
        return job.token();
    }

    int bytes() {
        return job.spec().bytes();
    }

    void revoke() {
        revoked.complete(true);
    }

    @Override
    public String id() {
        return job.id();
    }

    @Override
    public int attempt() {
        return token().attempt();
    }

    @Override
    public Lane lane() {
        return job.spec().lane();
    }

    @Override
    public @Nullable String key() {
        return job.spec().key();
    }

    @Override
    public Duration timeout() {
        return job.spec().timeout();
    }

    @Override
    public @Nullable String traceparent() {
        return job.spec().traceparent();
    }

    @Override
    public byte @Nullable [] upload() {
        return payload.upload();
    }

    @Override
    public boolean needsLease() {
        return true;
    }

    @Override
    public Uni<?> start(JobContext context) {
        String type = job.spec().type();
        return types.find(type)
                .orElseThrow(() -> JobFailure.retryable("this replica has no handler for the type " + type))
                .run(payload.input(), context);
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // Aborting does not throw.
    public void whenRevoked(Runnable abort) {
        revoked.thenRun(abort);
    }

    @Override
    public void progressed(Progress progress) {
        writer.add(new WorkerReport(token(), progress, null, held));
    }

    @Override
    public void succeeded(@Nullable Object result, @Nullable Progress progress) {
        end(Outcomes.ofResult(result), progress);
    }

    @Override
    public void failed(Throwable failure, @Nullable Progress progress) {
        end(Outcomes.ofFailure(failure), progress);
    }

    @Override
    public void handBack(String reason) {
        end(new Outcome.HandedBack(reason), null);
    }

    private void end(Outcome outcome, @Nullable Progress progress) {
        writer.add(new WorkerReport(token(), progress, outcome, held));
    }
}
