package dev.sluice.client;

import static java.lang.System.Logger.Level.ERROR;

import dev.sluice.client.spi.Transaction;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Queue;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Submits the jobs of transactions that Sluice cannot join, after their commits. Each is checked and gets its id before, while
 * a refusal can still roll its transaction back. One that then meets a full queue or an outage is tried until it is taken.
 */
final class CommittedJobs {
    private static final int MOST_WAITING = 10_000;

    private record Late(String id, String queue, Submission submission) {}

    /** It makes one try at each call. */
    private final Client once;

    private final Client client;
    private final Outage outage = new Outage("submit the jobs of committed transactions");

    // All guarded by this, which is notified of each removal.
    /** Each queue's jobs in their order, and the queues in the order of their next tries. None is empty. */
    private final Map<String, Queue<Late>> waiting = new LinkedHashMap<>();

    private boolean retrying;
    private boolean closed;

    CommittedJobs(Client client) {
        this.client = client;
        once = client.withRetryFor(Duration.ZERO);
    }

    String submitAfter(Transaction open, Submission submission) {
        checkRoom();
        Late job = new Late(submission.reserve(client), submission.job.queue().orElse("default"), submission);
        open.afterCommit(() -> {
            if (hasWaitingIn(job.queue) || !submit(job).isZero()) {
                keep(job);
            }
        });
        return job.id;
    }

    /** Tries them on this thread too, since the other may be in a long wait. A job's second submit stores nothing. */
    void flush(Duration patience) {
        long deadline = System.nanoTime() + patience.toNanos();
        retryWhile(() -> Duration.ofNanos(deadline - System.nanoTime()));
    }

    synchronized void close() {
        closed = true;
        waiting.values().forEach(jobs -> jobs.forEach(job -> lost(job, "the application is stopping")));
        waiting.clear();
        notifyAll();
    }

    private void retryWhile(Supplier<Duration> left) {
        for (Late job = next(); job != null && !left.get().isNegative(); job = next()) {
            Duration pause = submit(job);
            tried(job, pause.isZero());
            Duration rest = pause.compareTo(left.get()) < 0 ? pause : left.get();
            boolean unused = Monitors.despiteInterrupts(() -> Monitors.await(this, waiting::isEmpty, rest));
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
        } catch (IllegalStateException engineClosed) {
            lost(job, String.valueOf(engineClosed.getMessage()));
        }
        return Duration.ZERO;
    }

    private synchronized @Nullable Late next() {
        return waiting.values().stream().findFirst().map(Queue::element).orElse(null);
    }

    /** Its queue goes to the back, so that a full one holds up no other for good. */
    private synchronized void tried(Late job, boolean over) {
        Queue<Late> jobs = waiting.remove(job.queue);
        if (jobs != null && over) {
            jobs.remove(job);
        }
        if (jobs != null && !jobs.isEmpty()) {
            waiting.put(job.queue, jobs);
        }
        notifyAll();
    }

    private synchronized void keep(Late job) {
        if (closed) {
            lost(job, "the application has stopped");
            return;
        }
        waiting.computeIfAbsent(job.queue, first -> new ArrayDeque<>()).add(job);
        if (!retrying) {
            retrying = true;
            Worker.daemons("sluice-after-commit").newThread(this::retryAll).start();
        }
    }

    private void retryAll() {
        do {
            retryWhile(() -> Monitors.FOR_EVER);
        } while (goesOn());
    }

    private synchronized boolean goesOn() {
        retrying = !waiting.isEmpty();
        return retrying;
    }

    private synchronized boolean hasWaitingIn(String queue) {
        return waiting.containsKey(queue);
    }

    private synchronized void checkRoom() {
        if (waiting.values().stream().mapToInt(Queue::size).sum() >= MOST_WAITING) {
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
