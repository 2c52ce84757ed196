package dev.sluice.queue;

import dev.sluice.engine.Engine;
import dev.sluice.engine.command.Once;
import dev.sluice.engine.command.Submit;
import dev.sluice.engine.command.SubmitBatch;
import dev.sluice.job.Batch;
import dev.sluice.job.Lane;
import dev.sluice.job.NewBatch;
import dev.sluice.job.NewJob;
import dev.sluice.job.QueueScope;
import dev.sluice.job.Task;
import dev.sluice.job.Times;
import dev.sluice.queue.lane.Tasks;
import dev.sluice.queue.request.Idempotency;
import dev.sluice.queue.trace.Traces;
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

    private final Engine engine;
    private final Commands commands;
    private final Reader reader;
    private final Watchers watchers;
    private final Tasks tasks;
    private final Traces traces;

    WorkQueue(Engine engine, Commands commands, Reader reader, Watchers watchers, Tasks tasks, Traces traces) {
        this.engine = engine;
        this.commands = commands;
        this.reader = reader;
        this.watchers = watchers;
        this.tasks = tasks;
        this.traces = traces;
    }

    /** Answers once the job is stored. Cancelling the {@code Uni} while it waits for room gives up its place. */
    public Uni<JobView> submit(NewJob job, @Nullable Idempotency idempotency) {
        return submit(job, idempotency, QueueScope.ALL);
    }

    public Uni<JobView> submit(NewJob job, @Nullable Idempotency idempotency, QueueScope scope) {
        scope.check(job.spec().queue());
        return traces.submit(job, traced -> store(traced, once(idempotency, scope)));
    }

    /** Stores all the jobs or none. */
    public Uni<BatchView> submit(NewBatch batch, @Nullable Idempotency idempotency) {
        return submit(batch, idempotency, QueueScope.ALL);
    }

    public Uni<BatchView> submit(NewBatch batch, @Nullable Idempotency idempotency, QueueScope scope) {
        batch.jobs().forEach(job -> scope.check(job.spec().queue()));
        return traces.submit(batch, traced -> store(traced, once(idempotency, scope)));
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
        engine.drain();
        tasks.close();
        watchers.close();
    }

    public boolean isDraining() {
        return engine.isDraining();
    }

    private Uni<JobView> store(NewJob job, @Nullable Once once) {
        return commands.run(new Submit(job, once))
                .chain(accepted -> accepted.stored() != null
                        ? Uni.createFrom()
                                .item(JobView.of(
                                        accepted.stored(), job.payload().input(), null))
                        : reader.answerAfterChange(
                                accepted.id(),
                                tables -> WholeJob.read(tables, accepted.id()).view()));
    }

    private Uni<BatchView> store(NewBatch batch, @Nullable Once once) {
        return commands.run(new SubmitBatch(batch, once)).chain(accepted -> {
            Uni<Batch> stored = accepted.stored() != null
                    ? Uni.createFrom().item(accepted.stored())
                    : reader.read(tables -> Batches.read(tables, accepted.id()));
            return stored.map(whole -> BatchView.of(whole).withJobs(accepted.jobs()));
        });
    }

    private static @Nullable Once once(@Nullable Idempotency idempotency, QueueScope scope) {
        return idempotency == null ? null : new Once(idempotency.key(), idempotency.fingerprint(), null, scope);
    }
}
