package dev.sluice.job;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/**
 * The store's clock has gone back. A wait that seems to begin in the future began before that, and is moved back with
 * its beginning. It then begins in the past, so any number of replicas can do this, and it moves once.
 *
 * @param to what the clock showed when this was noticed
 */
public record ClockSetback(Instant to, Duration by) {
    /** A longer wait stands. The clock may be wrong only for now, and once it was right again the job would start that early. */
    private static final Duration LONGEST_MOVED = Duration.ofHours(3);

    /** The job with its times as the clock now has them; the same value if none is ahead of it. */
    public Job rewind(Job job, Instant now) {
        List<Attempt> attempts = new ArrayList<>(job.attempts());
        Instant waitBegan = job.createdAt();
        if (!attempts.isEmpty()) {
            Attempt last = job.lastAttempt();
            waitBegan = last.endedAt() == null ? last.startedAt() : last.endedAt();
            attempts.set(attempts.size() - 1, movedBack(last, ahead(waitBegan, now)));
        }
        Duration ahead = ahead(waitBegan, now);
        Lease lease = job.lease();
        Instant timer = job.steps().firstTimer();
        Job rewound = new Job(
                job.seq(),
                job.id(),
                job.spec(),
                job.batch(),
                job.createdAt().minus(ahead(job.createdAt(), now)),
                job.state(),
                runAt(job, waitBegan, now),
                job.finishedAt(),
                job.spent(),
                List.copyOf(attempts),
                lease == null
                        ? job.owner()
                        : new Owner(requireNonNull(job.owner()).name(), rewind(lease, waitBegan, ahead, now)),
                job.progress(),
                job.error(),
                job.upstream(),
                job.steps(),
                job.logEnd());
        // Its entries have their own times, and are rewound when its handler asks for them.
        return timer != null && moves(waitBegan, timer, now) ? rewound.woken(now) : rewound;
    }

    /** Whether a wait is short, and began before the clock went back. */
    static boolean moves(Instant began, Instant until, Instant now) {
        return began.isAfter(now) && !until.isAfter(began.plus(LONGEST_MOVED));
    }

    private Instant runAt(Job job, Instant waitBegan, Instant now) {
        Instant runAt = job.runAt();
        if (job.state() == State.QUEUED || job.state() == State.RUNNING) {
            // It is due, and keeps its place: behind the jobs that were not moved, and before those to come.
            return runAt.isAfter(now) ? earlier(to, now) : runAt;
        }
        boolean awaitsItsTime =
                (job.spec().options().timed() && job.error() == null) || runAt.isAfter(waitBegan.plus(LONGEST_MOVED));
        // One that ends before it began has been set since.
        return awaitsItsTime || runAt.isBefore(waitBegan) ? runAt : runAt.minus(ahead(waitBegan, now));
    }

    private static Lease rewind(Lease lease, Instant claimedAt, Duration ahead, Instant now) {
        Instant until;
        if (lease.length().isZero()) {
            until = lease.until().isBefore(claimedAt)
                    ? lease.until()
                    : lease.until().minus(ahead);
        } else {
            until = earlier(lease.until(), now.plus(lease.length()));
        }
        return new Lease(lease.length(), until, lease.deadline().minus(ahead), lease.ahead());
    }

    /** How far back a time of the past has to move, which is not at all unless it seems to be in the future. */
    private Duration ahead(Instant past, Instant now) {
        if (!past.isAfter(now)) {
            return Duration.ZERO;
        }
        Duration least = Duration.between(now, past);
        return by.compareTo(least) > 0 ? by : least;
    }

    private static Attempt movedBack(Attempt attempt, Duration ahead) {
        Instant end = attempt.endedAt();
        return new Attempt(
                attempt.number(),
                attempt.startedAt().minus(ahead),
                end == null ? null : end.minus(ahead),
                attempt.error(),
                attempt.paused(),
                attempt.worker(),
                attempt.secret(),
                attempt.claim());
    }

    private static Instant earlier(Instant one, Instant other) {
        return one.isBefore(other) ? one : other;
    }
}
