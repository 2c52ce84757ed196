package dev.sluice.store;

import dev.sluice.job.Attempt;
import dev.sluice.job.Claim;
import dev.sluice.job.Job;
import dev.sluice.job.Limits;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The attempts that have left their job's row. */
public interface AttemptTable extends Table<AttemptTable.Id, Attempt> {
    /** So many stay in the row: the first, and the latest. A job with default retries never needs this table. */
    int IN_ROW = 4;

    record Id(long job, int number) {}

    /** Oldest first. */
    List<Attempt> of(long job);

    void deleteFor(Collection<Long> jobs);

    /** Whether some of a job's attempts may be here. */
    static boolean hasSomeOf(Job job) {
        return job.claim().attempt() > job.attempts().size();
    }

    /** The job with its whole history. */
    default Job complete(Job job) {
        if (!hasSomeOf(job)) {
            return job;
        }
        int forgotten = job.claim().attempt() - Limits.ATTEMPTS;
        Map<Integer, Attempt> all = new TreeMap<>();
        Stream.concat(of(job.seq()).stream(), job.attempts().stream())
                .filter(attempt -> attempt.number() > forgotten
                        && attempt.number() <= job.claim().attempt())
                .forEach(attempt -> all.put(attempt.number(), attempt));
        return job.withAttempts(List.copyOf(all.values()));
    }

    /** The attempt that a claim began, if it is one of this job's. */
    static Optional<Attempt> claimedAs(Claim claim, Job job, Function<Id, @Nullable Attempt> stored) {
        return job.attempts().stream()
                .filter(attempt -> attempt.number() == claim.attempt())
                .findFirst()
                .or(() -> Optional.ofNullable(hasSomeOf(job) ? stored.apply(new Id(job.seq(), claim.attempt())) : null))
                .filter(attempt -> claim.equals(new Claim(
                        job.id(), attempt.number(), attempt.secret(), job.spec().queue())));
    }
}
