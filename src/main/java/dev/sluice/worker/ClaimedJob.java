package dev.sluice.worker;

import dev.sluice.engine.Engine;
import dev.sluice.engine.claim.Claimed;
import dev.sluice.engine.command.Command;
import dev.sluice.engine.command.Defer;
import dev.sluice.engine.command.Finish;
import dev.sluice.engine.command.Heartbeat;
import dev.sluice.engine.command.KeepResult;
import dev.sluice.job.Job;
import dev.sluice.job.JobContext;
import dev.sluice.job.JobFailure;
import dev.sluice.job.Lane;
import dev.sluice.job.Outcome;
import dev.sluice.job.Progress;
import dev.sluice.job.QueueOptions;
import dev.sluice.job.RawJson;
import dev.sluice.job.Token;
import dev.sluice.job.Trace;
import dev.sluice.queue.lane.Work;
import dev.sluice.queue.request.JobTypes;
import io.smallrye.mutiny.Uni;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A stored job that this replica has claimed. Whatever it reports is written under the claim's token. */
final class ClaimedJob implements Work {
    private final CompletableFuture<Boolean> revoked = new CompletableFuture<>();
    private final Claimed claimed;
    private final @Nullable Trace trace;
    private final Job job;
    private final Token token;
    private final Lane lane;
    private final JobTypes types;
    private final Engine engine;
    private final HeldClaims held;
    private volatile @Nullable Duration completeWithin;

    ClaimedJob(Claimed claimed, @Nullable Trace trace, Lane lane, JobTypes types, Engine engine, HeldClaims held) {
        this.claimed = claimed;
        this.trace = trace;
        this.lane = lane;
        this.types = types;
        this.engine = engine;
        this.held = held;
        job = claimed.job();
        token = job.token();
    }

    Token token() {
        return token;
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
        return token.attempt();
    }

    @Override
    public Lane lane() {
        return lane;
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
        return trace == null ? null : trace.traceparent();
    }

    @Override
    public @Nullable String tracestate() {
        return trace == null ? null : trace.tracestate();
    }

    @Override
    public QueueOptions.@Nullable Outbound outbound() {
        return claimed.queue().outbound();
    }

    @Override
    public String claim() {
        return token.text();
    }

    @Override
    public void completeLater(Duration within) {
        completeWithin = within;
    }

    @Override
    public byte @Nullable [] upload() {
        return claimed.payload().upload();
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
                .run(claimed.payload().input(), context);
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // Aborting does not throw.
    public void whenRevoked(Runnable abort) {
        revoked.thenRun(abort);
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // Progress that is lost is soon replaced.
    public void progressed(Progress progress) {
        engine.submit(new Heartbeat(token, progress, null));
    }

    @Override
    public void succeeded(@Nullable Object result, @Nullable Progress progress) {
        Outcome outcome = Outcomes.ofResult(result);
        Duration within = completeWithin;
        report(
                within != null && outcome instanceof Outcome.Succeeded
                        ? new Defer(job, within, outcome.result())
                        : new Finish(job, outcome, progress));
    }

    @Override
    public void failed(Throwable failure, @Nullable Progress progress) {
        report(new Finish(job, Outcomes.ofFailure(failure), progress));
    }

    @Override
    public void handBack(String reason) {
        report(Finish.handBack(job, reason));
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The job has ended either way.
    public void cancelledWith(Object partial) {
        RawJson result = Outcomes.partial(partial);
        if (result != null) {
            engine.submit(new KeepResult(token, result));
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The engine keeps it until it is written.
    private void report(Command<Boolean> end) {
        long bytes = end.bytes();
        held.count(lane, bytes);
        engine.insist(end).whenComplete((written, failure) -> {
            held.count(lane, -bytes);
            held.release(token);
        });
    }
}
