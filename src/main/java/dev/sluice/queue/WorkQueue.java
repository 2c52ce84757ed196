package dev.sluice.queue;

import dev.sluice.job.Lane;
import dev.sluice.job.NewBatch;
import dev.sluice.job.NewJob;
import dev.sluice.job.Task;
import dev.sluice.job.Times;
import dev.sluice.queue.claim.Tasks;
import dev.sluice.queue.request.Idempotency;
import dev.sluice.queue.view.BatchView;
import dev.sluice.queue.view.JobView;
import io.smallrye.mutiny.Uni;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The way in. It is bounded: when it is full a producer waits its turn, holding no thread, or is refused. What it has
 * accepted is never dropped.
 */
@ApplicationScoped
public class WorkQueue {
    private static final Duration TASK_TIMEOUT = Duration.ofHours(1);

    private final Producers producers;
    private final Watchers watchers;
    private final Tasks tasks;

    WorkQueue(Producers producers, Watchers watchers, Tasks tasks) {
        this.producers = producers;
        this.watchers = watchers;
        this.tasks = tasks;
    }

    /** Answers once the job is stored. Cancelling the {@code Uni} while it waits for room gives up its place. */
    public Uni<JobView> submit(NewJob job, @Nullable Idempotency idempotency) {
        return producers.admit(new Submit.OfJob(job, idempotency)).map(WholeJob::view);
    }

    /** Stores all the jobs or none. */
    public Uni<BatchView> submit(NewBatch batch, @Nullable Idempotency idempotency) {
        return producers.admit(new Submit.OfBatch(batch, idempotency));
    }

    /** Lets any other entry wait its turn for room, as a submit does. */
    public <T> Uni<T> admit(Entry<T> entry) {
        return producers.admit(entry);
    }

    /** Runs a lambda that never blocks, in the waiting lane. It is tried once, and does not outlive the process. */
    public <T> Task<T> enqueue(Task.Body<T> work) {
        return enqueue(Lane.WAITING, work);
    }

    public <T> Task<T> enqueue(Lane lane, Task.Body<T> work) {
        return enqueue(lane, TASK_TIMEOUT, work);
    }

    public <T> Task<T> enqueue(Lane lane, Duration timeout, Task.Body<T> work) {
        return tasks.enqueue(lane, Times.within("timeout", timeout, Duration.ofMillis(1), Times.LONGEST), work);
    }

    /** Begins the drain: no more is accepted, and every caller that waits is answered at once. */
    public void close() {
        producers.close();
        tasks.close();
        watchers.close();
    }

    public boolean isDraining() {
        return producers.isClosed();
    }
}
