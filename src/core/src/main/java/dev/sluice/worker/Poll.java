package dev.sluice.worker;

import dev.sluice.engine.Allowance;
import dev.sluice.engine.claim.Claimant;
import dev.sluice.engine.claim.Claimants;
import dev.sluice.engine.claim.Claimed;
import dev.sluice.job.ClaimsAhead;
import dev.sluice.job.Job;
import dev.sluice.job.Lease;
import dev.sluice.job.Limits;
import dev.sluice.job.QueueScope;
import dev.sluice.job.Refusal;
import dev.sluice.job.Suspicion;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** A worker's request for jobs. It is answered once: with the first that can start, or with none after its wait. */
public final class Poll implements Claimant {
    private static final long MOST_BYTES = 4L * Limits.MIB;
    private static final long BYTES_A_NAME = 200;

    /** How its jobs are held. */
    public enum Leases {
        RENEWED,
        /** See {@link Lease#fixed}. */
        FIXED,
        /** See {@link ClaimsAhead}. */
        AHEAD
    }

    /**
     * What is asked for.
     *
     * @param jobsOfOneKey see {@link Claimant#jobsOfOneKey}
     */
    public record Request(
            String worker,
            List<String> types,
            QueueScope queues,
            int max,
            Duration lease,
            Duration patience,
            int jobsOfOneKey) {
        Request atOnce() {
            return new Request(worker, types, queues, max, lease, Duration.ZERO, jobsOfOneKey);
        }

        /** About what its names cost while it waits. */
        long bytes() {
            Set<String> named = queues.names();
            long each = named == null ? 0 : named.size();
            return BYTES_A_NAME * (types.size() + each + Math.min(types.size() * each, Claimants.MOST_PAIRS));
        }
    }

    private final CompletableFuture<List<Claimed>> answer = new CompletableFuture<>();
    private final Request request;
    private final Leases leases;
    private final Set<String> types;
    private final Allowance allowance;

    /** The size of the last job that did not fit. Only the engine's thread touches it. */
    private long needs = 1;

    public Poll(Request request) {
        this(request, Leases.RENEWED, Allowance.ANY);
    }

    public Poll(Request request, Leases leases, Allowance allowance) {
        this.allowance = allowance;
        this.leases = leases;
        this.request = request;
        types = new HashSet<>(request.types());
    }

    public Request request() {
        return request;
    }

    /** Cancelling it hangs up, and then the poll takes no job. */
    public CompletableFuture<List<Claimed>> answer() {
        return answer;
    }

    @Override
    public String name() {
        return request.worker();
    }

    @Override
    public Set<String> types() {
        return types;
    }

    @Override
    public QueueScope queues() {
        return request.queues();
    }

    @Override
    public Duration patience() {
        return request.patience();
    }

    @Override
    public int room() {
        return answer.isDone() || allowance.largestJob() < needs ? 0 : request.max();
    }

    @Override
    public long spareBytes() {
        return Math.min(MOST_BYTES, allowance.largestJob());
    }

    @Override
    public int jobsOfOneKey() {
        return request.jobsOfOneKey();
    }

    @Override
    public boolean claimsAhead() {
        return leases == Leases.AHEAD;
    }

    /** A fixed lease that runs out is a message that became visible again, and no crash. */
    @Override
    public boolean takesAlone(Job job) {
        return leases != Leases.FIXED && Suspicion.runsAlone(job);
    }

    @Override
    public boolean reserve(long bytes) {
        boolean fits = bytes <= allowance.largestJob();
        if (!fits) {
            needs = bytes;
        }
        return fits;
    }

    @Override
    public Lease leaseOf(Job job, Instant now) {
        Duration timeout = job.spec().timeout();
        return switch (leases) {
            case RENEWED -> Lease.starting(now, request.lease(), timeout);
            case FIXED -> Lease.fixed(now.plus(request.lease()), now.plus(timeout));
            case AHEAD -> Lease.ahead(now, request.lease(), timeout);
        };
    }

    @Override
    public boolean receive(List<Claimed> jobs) {
        allowance.claimed(jobs.stream().mapToLong(Claimed::bytes).sum());
        return answer.complete(jobs);
    }

    @Override
    public void turnAway(Refusal why) {
        answer.completeExceptionally(why);
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // It only tidies up.
    public void whenDone(Runnable leave) {
        answer.whenComplete((jobs, failure) -> leave.run());
    }
}
