package dev.sluice.engine.claim;

import dev.sluice.job.Job;
import dev.sluice.job.JobSpec;
import dev.sluice.job.Lease;
import dev.sluice.job.Limits;
import dev.sluice.job.Owner;
import dev.sluice.job.QueueScope;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/** One request for jobs from outside. It is answered once: with the first that can start, or with none after its wait. */
public final class Poll implements Claimant {
    private static final long MOST_BYTES = 4L * Limits.MIB;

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
            int jobsOfOneKey) {}

    private final CompletableFuture<List<Claimed>> answer = new CompletableFuture<>();
    private final Request request;
    private final boolean renewable;
    private final Set<String> pools;

    public Poll(Request request) {
        this(request, true);
    }

    /**
     * A poll that is yet to be handed to the engine.
     *
     * @param renewable false for {@linkplain Lease#fixed fixed} leases
     */
    public Poll(Request request, boolean renewable) {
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
        return answer.isDone() ? 0 : request.max();
    }

    @Override
    public long spareBytes() {
        return MOST_BYTES;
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
        return answer.complete(jobs);
    }
}
