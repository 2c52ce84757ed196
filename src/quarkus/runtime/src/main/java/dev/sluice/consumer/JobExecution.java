package dev.sluice.consumer;

import static dev.sluice.quarkus.Calls.ask;

import dev.sluice.core.Core;
import dev.sluice.engine.claim.Claimed;
import dev.sluice.engine.command.Heartbeat;
import dev.sluice.engine.command.Settle;
import dev.sluice.job.ClaimStatus;
import dev.sluice.job.Job;
import dev.sluice.job.JobFailure;
import dev.sluice.job.Limits;
import dev.sluice.job.LogLine;
import dev.sluice.job.NewJob;
import dev.sluice.job.Outcome;
import dev.sluice.job.Progress;
import dev.sluice.job.QueueOptions;
import dev.sluice.job.Refusal;
import dev.sluice.job.StepResult;
import dev.sluice.job.Trace;
import dev.sluice.job.json.Json;
import dev.sluice.job.json.RawJson;
import dev.sluice.quarkus.Handler;
import io.smallrye.mutiny.Uni;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A stored job's attempt in a lane. It sends the engine what a worker would: heartbeats, and one {@link Settle}. */
final class JobExecution extends Execution {
    private static final Duration HEARTBEAT_EVERY = Duration.ofMillis(250);

    private final AtomicBoolean heartbeatPlanned = new AtomicBoolean();
    private final PendingLog log = new PendingLog();
    private final LaneClaimant claimant;
    private final Core core;
    private final Handler<?> handler;
    private final Claimed claimed;
    private final Job job;
    private final @Nullable Trace trace;

    // Guarded by this.
    private final List<@Nullable RawJson> children = new ArrayList<>();
    private long childrenBytes;

    private volatile @Nullable Progress progress;
    private volatile @Nullable Duration completeWithin;

    JobExecution(LaneClaimant claimant, Core core, Lanes lanes, Handler<?> handler, Claimed claimed) {
        super(
                lanes,
                claimant.lane(),
                claimed.job().spec().timeout(),
                claimed.job().spec().key());
        this.claimant = claimant;
        this.core = core;
        this.handler = handler;
        this.claimed = claimed;
        job = claimed.job();
        trace = core.tracing.ofAttempt(job);
    }

    long bytes() {
        return claimed.bytes();
    }

    @Override
    Uni<?> call() {
        if (!core.lease.isHeld()) {
            release(LaneClaimant.LEASE_LOST);
            return Uni.createFrom().nothing();
        }
        return handler.run(claimed.payload().input(), this);
    }

    @Override
    void succeeded(@Nullable Object result) {
        Outcome outcome = Outcomes.ofResult(result);
        if (!(outcome instanceof Outcome.Succeeded)) {
            settle(outcome, List.of());
            return;
        }
        // A child that is invalid throws, and so fails the job for good.
        List<NewJob> spawn = checkedChildren();
        Duration within = completeWithin;
        if (within != null && !spawn.isEmpty()) {
            throw Refusal.invalid("a job that is completed later cannot spawn; spawn when its claim is settled");
        }
        settle(within == null ? outcome : new Outcome.Deferred(within, outcome.result()), spawn);
    }

    @Override
    void failed(Throwable failure) {
        settle(Outcomes.ofFailure(failure), List.of());
    }

    @Override
    void released(String reason, @Nullable Object soFar) {
        settle(new Outcome.Released(reason, Duration.ZERO, Outcomes.partial(soFar)), List.of());
    }

    @Override
    public String id() {
        return job.id();
    }

    @Override
    public int attempt() {
        return job.lastAttempt().number();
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
        return job.claim().text();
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
    public void progress(long done, long total) {
        progress = new Progress(done, total);
        planHeartbeat();
    }

    @Override
    public void log(String text) {
        log.add(text);
        planHeartbeat();
    }

    @Override
    public <C> Optional<C> checkpoint(Class<C> type) {
        return Json.readStored(claimed.checkpoint(), type, "checkpoint");
    }

    @Override
    public Uni<Void> save(Object checkpoint) {
        RawJson json = Outcomes.json("the checkpoint", checkpoint);
        Heartbeat.check(json);
        return ask(caller -> core.engine.run(caller, new Heartbeat(job.claim(), progress, json)))
                .map(state -> {
                    if (state.status() != ClaimStatus.HELD) {
                        throw JobFailure.retryable("the checkpoint was not saved, since the attempt is over");
                    }
                    return null;
                });
    }

    @Override
    public synchronized void spawn(Map<String, ?> child) {
        RawJson json = Outcomes.json("a job in spawn", child);
        long bytes = childrenBytes + json.bytes().length;
        if (children.size() == Limits.SPAWN_JOBS || bytes > Limits.UPLOAD_BYTES) {
            throw Refusal.tooLarge("an attempt may spawn " + Limits.SPAWN_JOBS + " jobs, with 16 MiB together");
        }
        children.add(json);
        childrenBytes = bytes;
    }

    @Override
    public Uni<List<StepResult>> results() {
        return ask(caller -> core.jobs.allResults(caller, job.id()));
    }

    private synchronized List<NewJob> checkedChildren() {
        return children.isEmpty() ? List.of() : core.submissions.spawn(children);
    }

    private void planHeartbeat() {
        if (heartbeatPlanned.compareAndSet(false, true)) {
            lanes.after(HEARTBEAT_EVERY, this::heartbeat);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // What is lost goes with the next one, or with the outcome.
    private void heartbeat() {
        heartbeatPlanned.set(false);
        List<LogLine> lines = log.lines();
        if (!isCancelled() || !lines.isEmpty()) {
            core.engine
                    .submit(new Heartbeat(job.claim(), progress, null, lines))
                    .thenRun(() -> log.confirm(lines));
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The engine keeps it until it is written.
    private void settle(Outcome outcome, List<NewJob> spawn) {
        Settle settle = new Settle(job.claim(), outcome, progress, spawn, log.lines(), job);
        long bytes = settle.bytes();
        claimant.count(bytes);
        core.engine.insist(settle).whenComplete((state, failure) -> {
            claimant.count(-bytes);
            if (failure != null && !spawn.isEmpty()) {
                // Only the commit knows whether the children's types and queues exist.
                failed(failure);
            } else {
                claimant.drop(settle.claim());
            }
        });
    }
}
