package dev.sluice.queue;

import static dev.sluice.quarkus.Calls.ask;

import dev.sluice.consumer.LambdaQueue;
import dev.sluice.core.Core;
import dev.sluice.engine.command.IdempotencyKey;
import dev.sluice.job.Lane;
import dev.sluice.job.NewBatch;
import dev.sluice.job.NewJob;
import dev.sluice.job.QueueScope;
import dev.sluice.job.Task;
import dev.sluice.job.Times;
import dev.sluice.service.view.BatchView;
import dev.sluice.service.view.JobView;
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

    private final Core core;
    private final LambdaQueue lambdas;

    WorkQueue(Core core, LambdaQueue lambdas) {
        this.core = core;
        this.lambdas = lambdas;
    }

    /** Answers once the job is stored. Cancelling the {@code Uni} while it waits for room gives up its place. */
    public Uni<JobView> submit(NewJob job, @Nullable IdempotencyKey idempotency, QueueScope scope) {
        return ask(caller -> core.jobs.submit(caller, job, idempotency, scope));
    }

    /** Stores all the jobs or none. */
    public Uni<BatchView> submit(NewBatch batch, @Nullable IdempotencyKey idempotency, QueueScope scope) {
        return ask(caller -> core.batches.submit(caller, batch, idempotency, scope));
    }

    /** Runs a lambda that never blocks, in the waiting lane. It is tried once, and does not outlive the process. */
    public <T> Task<T> enqueue(Task.Body<T> work) {
        return enqueue(Lane.WAITING, work);
    }

    public <T> Task<T> enqueue(Lane lane, Task.Body<T> work) {
        return enqueue(lane, TASK_TIMEOUT, work);
    }

    public <T> Task<T> enqueue(Lane lane, Duration timeout, Task.Body<T> work) {
        return lambdas.enqueue(lane, Times.within("timeout", timeout, Duration.ofMillis(1), Times.LONGEST), work);
    }
}
