package dev.sluice.queue.lane;

import dev.sluice.job.Errors;
import dev.sluice.job.JobContext;
import dev.sluice.job.Lane;
import dev.sluice.job.Masks;
import dev.sluice.job.Progress;
import dev.sluice.job.Refusal;
import dev.sluice.job.Task;
import dev.sluice.queue.observe.Observers;
import dev.sluice.queue.observe.QueueObserver.Ending;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** A lambda's one attempt: a {@link Task} to its caller, and {@link Work} to the consumer. */
final class Lambda<T> implements Task<T>, Work {
    private static final Logger LOG = Logger.getLogger("dev.sluice.jobs");
    private static final String TYPE = "lambda";

    private final String id = UUID.randomUUID().toString();
    private final CompletableFuture<Boolean> admitted = new CompletableFuture<>();
    private final CompletableFuture<Boolean> cancelled = new CompletableFuture<>();
    private final CompletableFuture<@Nullable T> result = new CompletableFuture<>();
    private final Lane lane;
    private final Duration timeout;
    private final Body<T> body;
    private final Tasks tasks;
    private final Observers observers;
    /** When it was admitted, and later when it started. */
    private volatile long since = System.nanoTime();

    Lambda(Lane lane, Duration timeout, Body<T> body, Tasks tasks, Observers observers) {
        this.lane = lane;
        this.timeout = timeout;
        this.body = body;
        this.tasks = tasks;
        this.observers = observers;
    }

    @Override
    public Uni<Void> accepted() {
        return awaited(admitted).replaceWithVoid();
    }

    @Override
    public boolean isDone() {
        return result.isDone();
    }

    @Override
    public Uni<T> join() {
        return awaited(result);
    }

    @Override
    public boolean cancel() {
        CancellationException cancellation = new CancellationException("the task was cancelled");
        if (!result.completeExceptionally(cancellation)) {
            return false;
        }
        admitted.completeExceptionally(cancellation);
        cancelled.complete(true);
        tasks.remove(this);
        return true;
    }

    /** The timer ends with the wait. One that ran its course would keep every lambda and its result for that long. */
    @SuppressWarnings("FutureReturnValueIgnored") // It fails only if the wait has ended otherwise.
    void unlessAdmittedWithin(Duration patience, Runnable giveUp) {
        admitted.copy()
                .completeOnTimeout(false, patience.toMillis(), TimeUnit.MILLISECONDS)
                .thenAccept(inTime -> {
                    if (!inTime) {
                        giveUp.run();
                    }
                });
    }

    void admit() {
        since = System.nanoTime();
        observers.tell(observer -> observer.accepted(Tasks.QUEUE));
        admitted.complete(true);
    }

    /** It is logged as well, because a caller need not look at the handle. */
    void refuse(Refusal refusal) {
        LOG.warnf("A lambda was refused: %s", refusal.getMessage());
        observers.tell(observer -> observer.refused(Tasks.QUEUE, refusal.reason()));
        result.completeExceptionally(refusal);
        admitted.completeExceptionally(refusal);
    }

    void abandon(String reason) {
        result.completeExceptionally(new CancellationException(reason));
    }

    @Override
    public String id() {
        return id;
    }

    @Override
    public int attempt() {
        return 1;
    }

    @Override
    public Lane lane() {
        return lane;
    }

    @Override
    public @Nullable String key() {
        return null;
    }

    @Override
    public Duration timeout() {
        return timeout;
    }

    @Override
    public @Nullable String traceparent() {
        return null;
    }

    @Override
    public byte @Nullable [] upload() {
        return null;
    }

    @Override
    public boolean needsLease() {
        return false;
    }

    @Override
    public Uni<T> start(JobContext context) {
        Duration waited = lap();
        observers.tell(observer -> observer.started(Tasks.QUEUE, TYPE, waited));
        return body.run(context);
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // Aborting does not throw.
    public void whenRevoked(Runnable abort) {
        cancelled.thenRun(abort);
    }

    /** There is no row to show it in. */
    @Override
    public void progressed(Progress progress) {}

    @Override
    @SuppressWarnings("unchecked") // The value is the item of the Uni<T> that start gave.
    public void succeeded(@Nullable Object value, @Nullable Progress progress) {
        ended(Ending.SUCCEEDED);
        result.complete((T) value);
    }

    @Override
    public void failed(Throwable failure, @Nullable Progress progress) {
        LOG.warnf("Lambda %s failed: %s", id, Masks.urls(Errors.describe(failure)));
        ended(Ending.FAILED);
        result.completeExceptionally(failure);
    }

    @Override
    public void handBack(String reason) {
        ended(Ending.ABORTED);
        abandon(reason);
    }

    private void ended(Ending ending) {
        Duration ran = lap();
        observers.tell(observer -> observer.ended(Tasks.QUEUE, TYPE, ending, ran));
        tasks.remove(this);
    }

    private Duration lap() {
        long before = since;
        since = System.nanoTime();
        return Duration.ofNanos(since - before);
    }

    /** A copy, because Mutiny cancels the future of a Uni that is cancelled; and off the threads that run the queue. */
    private static <V> Uni<V> awaited(CompletableFuture<V> future) {
        return Uni.createFrom().completionStage(future::copy).emitOn(Infrastructure.getDefaultExecutor());
    }
}
