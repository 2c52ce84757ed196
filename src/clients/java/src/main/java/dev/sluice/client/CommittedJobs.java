package dev.sluice.client;

import static java.lang.System.Logger.Level.ERROR;

import dev.sluice.client.spi.Transaction;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Submits the jobs of transactions that Sluice cannot join, after their commits. Each is checked and gets its id before, while
 * a refusal can still roll its transaction back. One that then meets a full queue or an outage is tried until it is taken.
 */
final class CommittedJobs {
    private static final int MOST_WAITING = 10_000;

    private record Late(String id, Submission submission) {}

    /** It makes one try at each call. */
    private final Client once;

    private final Client client;
    private final Outage outage = new Outage("submit the jobs of committed transactions");
    private final ScheduledThreadPoolExecutor retries =
            new ScheduledThreadPoolExecutor(0, Worker.daemons("sluice-after-commit"));

    /** Guarded by this, which is notified of each removal. While it has any, a retry is under way or due. */
    private final Queue<Late> waiting = new ArrayDeque<>();

    CommittedJobs(Client client) {
        this.client = client;
        once = client.withRetryFor(Duration.ZERO);
        retries.setKeepAliveTime(10, TimeUnit.SECONDS);
    }

    String submitAfter(Transaction open, Submission submission) {
        checkRoom();
        Late job = new Late(submission.reserve(client), submission);
        open.afterCommit(() -> {
            if (hasWaitingIn(job) || !submit(job).isZero()) {
                keep(job);
            }
        });
        return job.id;
    }

    void close(Duration patience) {
        boolean unused = Monitors.despiteInterrupts(() -> Monitors.await(this, waiting::isEmpty, patience));
        synchronized (this) {
            retries.shutdownNow();
            waiting.forEach(job -> lost(job, "the application is stopping"));
        }
    }

    /** Gives how long to wait before the next try, or zero if there is to be none. */
    private Duration submit(Late job) {
        try {
            job.submission.submit(once);
            outage.over();
        } catch (SluiceException failure) {
            if (!failure.refused()) {
                return outage.failed(failure);
            }
            lost(job, String.valueOf(failure.getMessage()));
        } catch (IllegalStateException closed) {
            lost(job, String.valueOf(closed.getMessage()));
        }
        return Duration.ZERO;
    }

    private void retry() {
        Late job = first();
        retried(job, submit(job));
    }

    private synchronized Late first() {
        return waiting.element();
    }

    /** One that has failed goes to the back, so that its queue holds up no other for good. */
    private synchronized void retried(Late job, Duration pause) {
        waiting.remove();
        if (!pause.isZero()) {
            waiting.add(job);
        }
        if (!waiting.isEmpty() && !retries.isShutdown()) {
            retryAfter(pause);
        }
        notifyAll();
    }

    private synchronized void keep(Late job) {
        if (retries.isShutdown()) {
            lost(job, "the application has stopped");
        } else if (waiting.add(job) && waiting.size() == 1) {
            retryAfter(Duration.ZERO);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // It throws nothing.
    private void retryAfter(Duration pause) {
        retries.schedule(this::retry, pause.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** Its caller would wait for the same room in vain. */
    private synchronized boolean hasWaitingIn(Late job) {
        return waiting.stream().anyMatch(other -> other.submission.job.queue().equals(job.submission.job.queue()));
    }

    private synchronized void checkRoom() {
        if (waiting.size() >= MOST_WAITING) {
            throw SluiceException.of(
                    429, MOST_WAITING + " jobs of committed transactions wait to be submitted already");
        }
    }

    private static void lost(Late job, String why) {
        Worker.LOG.log(
                ERROR,
                "The " + job.submission.job.type() + " job " + job.id + " is lost, though its transaction committed: "
                        + why);
    }
}
