package dev.sluice.job;

import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a running attempt knows of itself, and may ask of the service. Safe to use from any thread. */
public interface JobContext {

    String id();

    /** The number of this attempt, from 1. */
    int attempt();

    /** The W3C {@code traceparent} to hand on: this attempt's span, or with traces off what the submit carried. */
    @Nullable
    String traceparent();

    /** The W3C {@code tracestate} that came with it. */
    default @Nullable String tracestate() {
        return null;
    }

    /** Where the job's queue lets it call, if the queue has rules of its own. */
    default QueueOptions.@Nullable Outbound outbound() {
        return null;
    }

    /** What another program can settle this attempt with. A lambda has none. */
    default @Nullable String claim() {
        return null;
    }

    /** Makes the handler's answer leave the job running, until its {@link #claim} is settled or this time is up. */
    default void completeLater(Duration within) {
        throw new UnsupportedOperationException("only a stored job can be completed later");
    }

    /** Gives what to keep as the job's result if the attempt times out or is cancelled. It must not block. */
    default void keepOnAbort(Supplier<? extends @Nullable Object> partial) {}

    /** The raw body that was uploaded with the job. */
    byte @Nullable [] upload();

    /** True once the attempt is over: cancelled, timed out or handed back. A CPU loop polls this and gives up. */
    boolean isCancelled();

    /** Reports progress. It is cheap: only the latest value is stored, a few times a second. */
    void progress(long done, long total);

    /** Keeps a line with the job. It never blocks. A lambda has no log, and its lines are dropped. */
    default void log(String text) {}

    /** What an earlier attempt {@linkplain #save saved} last. */
    default <C> Optional<C> checkpoint(Class<C> type) {
        return Optional.empty();
    }

    /** Stores up to 64 KiB of JSON for the next attempt. The {@code Uni} answers once that is committed. */
    default Uni<Void> save(Object checkpoint) {
        throw new UnsupportedOperationException("only a stored job has a checkpoint");
    }

    /** Adds a job, with the fields of a submit, that is stored if this attempt succeeds, in the same commit. */
    default void spawn(Map<String, ?> job) {
        throw new UnsupportedOperationException("only a stored job can spawn");
    }

    default void spawn(String type, Object input) {
        spawn(Map.of("type", type, "input", input));
    }

    /** What became of the jobs that this one comes after, spawned ones included. */
    default Uni<List<StepResult>> results() {
        return Uni.createFrom().item(List.of());
    }

    /** Runs CPU work on the compute pool. Its thread is interrupted if the returned {@code Uni} is cancelled. */
    <T> Uni<T> compute(Callable<T> work);

    /**
     * Applies {@code action} to every item, at most {@code parallelism} at once, and gives the results in the items'
     * order. The first failure cancels the rest. No thread waits for an action, so it cannot deadlock a lane.
     */
    default <T, R> Uni<List<R>> forEach(List<T> items, int parallelism, Function<T, Uni<R>> action) {
        if (items.isEmpty()) {
            return Uni.createFrom().item(List.of());
        }
        // Uni.join starts an action from the last one's answer, and overflows the stack if they answer at once.
        return Uni.createFrom().deferred(() -> {
            List<R> results = new ArrayList<>(Collections.nCopies(items.size(), null));
            return Multi.createFrom()
                    .range(0, items.size())
                    .onItem()
                    .transformToUni(index -> Uni.createFrom()
                            .<R>deferred(() -> action.apply(items.get(index)))
                            .invoke(result -> results.set(index, result)))
                    .merge(parallelism)
                    .onItem()
                    .ignoreAsUni()
                    .replaceWith(results);
        });
    }
}
