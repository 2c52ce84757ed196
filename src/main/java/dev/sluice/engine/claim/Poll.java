package dev.sluice.engine.claim;

import dev.sluice.job.Job;
import dev.sluice.job.JobSpec;
import dev.sluice.job.Lease;
import dev.sluice.job.Limits;
import dev.sluice.job.Owner;
import dev.sluice.job.QueueScope;
import dev.sluice.job.Suspicion;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/** One request for jobs from outside. It is answered once: with the first that can start, or with none after its wait. */
public final class Poll implements Claimant {
    private static final long MOST_BYTES = 4L * Limits.MIB;
    private static final long BYTES_A_NAME = 200;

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

        public Request atOnce() {
            return new Request(worker, types, queues, max, lease, Duration.ZERO, jobsOfOneKey);
        }

        /** About what its names cost while it waits. */
        public long bytes() {
            Set<String> named = queues.names();
            long each = named == null ? 0 : named.size();
            return BYTES_A_NAME * (types.size() + each + Math.min(types.size() * each, Claimants.MOST_PAIRS));
        }
    }

    /** The memory that there is for its answer. Whoever frees some wakes the engine. */
    public interface Allowance {
        Allowance ANY = new Allowance() {};

        default long largestJob() {
            return Long.MAX_VALUE;
        }

        default void dealt(long bytes) {}
    }

    private final CompletableFuture<List<Claimed>> answer = new CompletableFuture<>();
    private final Request request;
    private final boolean renewable;
    private final Set<String> pools;
    private final Allowance allowance;

    /** The size of the last job that did not fit. Only the engine's thread touches it. */
    private long needs = 1;

    public Poll(Request request) {
        this(request, true, Allowance.ANY);
    }

    /**
     * A poll that is yet to be handed to the engine.
     *
     * @param renewable false for {@linkplain Lease#fixed fixed} leases
     */
    public Poll(Request request, boolean renewable, Allowance allowance) {
        this.allowance = allowance;
        this.renewable = renewable;
        this.request = request;
        pools = request.types().stream().map(JobSpec::workers).collect(Collectors.toSet());
    }

    public Request request() {
        return request;
    }

    /** Cancelling it hangs up, and then the poll takes no job. */
    public CompletableFuture<List<Claimed>> answer() {
        return answer;
    }

    @Override
    public Set<String> pools() {
        return pools;
    }

    @Override
    public QueueScope queues() {
        return request.queues();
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
    public boolean fits(long bytes) {
        boolean fits = bytes <= allowance.largestJob();
        if (!fits) {
            needs = bytes;
        }
        return fits;
    }

    /** A fixed lease that runs out is a message that became visible again, and no crash. */
    @Override
    public boolean takesAlone(Job job) {
        return renewable && Suspicion.runsAlone(job);
    }

    @Override
    public int jobsOfOneKey() {
        return request.jobsOfOneKey();
    }

    @Override
    public Owner ownerOf(Job job, Instant now) {
        Lease lease = Lease.starting(now, request.lease(), job.spec().timeout());
        return new Owner(request.worker(), renewable ? lease : Lease.fixed(lease.until(), lease.deadline()));
    }

    @Override
    public boolean receive(List<Claimed> jobs) {
        allowance.dealt(jobs.stream()
                .mapToLong(claimed ->
                        claimed.job().spec().bytes() + (claimed.checkpoint() == null ? 0L : Limits.CHECKPOINT_BYTES))
                .sum());
        return answer.complete(jobs);
    }
}
