package dev.sluice.consumer;

import dev.sluice.job.Errors;
import dev.sluice.job.Lane;
import dev.sluice.job.Masks;
import dev.sluice.job.Refusal;
import dev.sluice.job.Task;
import dev.sluice.service.Observers;
import dev.sluice.service.QueueObserver.Ending;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** A lambda's one attempt: a {@link Task} to its caller, and an {@link Execution} to the consumer. */
final class LambdaExecution<T> extends Execution implements Task<T> {
    private static final Logger LOG = Logger.getLogger("dev.sluice.jobs");
    private static final String TYPE = "lambda";

    private final String id = UUID.randomUUID().toString();
    private final CompletableFuture<Boolean> admitted = new CompletableFuture<>();

    private final CompletableFuture<@Nullable T> result = new CompletableFuture<>();

    private final Body<T> body;
    private final LambdaQueue lambdas;
    private final Observers observers;
    /** When it was admitted, and later when it started. */
    private volatile long since = System.nanoTime();

    LambdaExecution(Lanes lanes, Lane lane, Duration timeout, Body<T> body, LambdaQueue lambdas, Observers observers) {
        super(lanes, lane, timeout, null);
        this.body = body;
        this.lambdas = lambdas;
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
        revoke();
        lambdas.remove(this);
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
        observers.tell(observer -> observer.accepted(LambdaQueue.QUEUE));
        admitted.complete(true);
    }

    /** It is logged as well, because a caller need not look at the handle. */
    void refuse(Refusal refusal) {
        LOG.warnf("A lambda was refused: %s", refusal.getMessage());
        observers.tell(observer -> observer.refused(LambdaQueue.QUEUE, refusal.reason()));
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
    public @Nullable String traceparent() {
        return null;
    }

    @Override
    public byte @Nullable [] upload() {
        return null;
    }

    @Override
    Uni<T> call() {
        Duration waited = lap();
        observers.tell(observer -> observer.started(LambdaQueue.QUEUE, TYPE, waited));
        return body.run(this);
    }

    /** There is no row to show it in. */
    @Override
    public void progress(long done, long total) {}

    @Override
    @SuppressWarnings("unchecked") // The value is the item of the Uni<T> that call gave.
    void succeeded(@Nullable Object value) {
        ended(Ending.SUCCEEDED);
        result.complete((T) value);
    }

    @Override
    void failed(Throwable failure) {
        LOG.warnf("Lambda %s failed: %s", id, Masks.urls(Errors.describe(failure)));
        ended(Ending.FAILED);
        result.completeExceptionally(failure);
    }

    @Override
    void released(String reason, @Nullable Object soFar) {
        ended(Ending.ABORTED);
        abandon(reason);
    }

    private void ended(Ending ending) {
        Duration ran = lap();
        observers.tell(observer -> observer.ended(LambdaQueue.QUEUE, TYPE, ending, ran));
        lambdas.remove(this);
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
