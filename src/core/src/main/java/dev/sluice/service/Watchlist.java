package dev.sluice.service;

import dev.sluice.engine.Caller;
import dev.sluice.store.Tables;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;

/** The callers that wait for the end of something. They hold no thread, and their leaving changes nothing. */
public final class Watchlist<K> {
    /** A set is changed only inside the map's {@code compute}, or after it has been taken out. */
    private final Map<K, Set<CompletableFuture<Boolean>>> waiting = new ConcurrentHashMap<>();

    private final EndPoller<K> poller;
    private volatile boolean closed;

    Watchlist(Reader reader, BiFunction<Tables, List<K>, List<K>> endedAmong) {
        poller = new EndPoller<>(reader, waiting.keySet(), endedAmong, this::release);
    }

    /**
     * Gives the first answer if it calls for no wait; else the second, once one of the keys has ended or the wait is over.
     *
     * @param wait how long to wait after the first answer
     */
    public <T> CompletableFuture<T> await(
            Caller caller,
            Collection<K> keys,
            Supplier<CompletableFuture<T>> first,
            Function<T, Duration> wait,
            Supplier<CompletableFuture<T>> second) {
        // Watching begins before the first answer, or an end between the two would be missed.
        CompletableFuture<Boolean> over = new CompletableFuture<>();
        keys.forEach(key -> watch(key, over));
        return first.get()
                .thenCompose(answer -> {
                    long millis = closed ? 0 : wait.apply(answer).toMillis();
                    return millis == 0
                            ? CompletableFuture.completedFuture(answer)
                            : caller.await(over.completeOnTimeout(true, millis, TimeUnit.MILLISECONDS))
                                    .thenCompose(ended -> second.get());
                })
                .whenComplete((answer, failure) -> keys.forEach(key -> unwatch(key, over)));
    }

    /** Another replica may have ended something. */
    void lookAgain() {
        poller.lookAgain();
    }

    boolean isEmpty() {
        return waiting.isEmpty();
    }

    void release(K key) {
        Set<CompletableFuture<Boolean>> all = waiting.remove(key);
        if (all != null) {
            all.forEach(over -> over.complete(true));
        }
    }

    void close() {
        closed = true;
        waiting.keySet().forEach(this::release);
    }

    private void watch(K key, CompletableFuture<Boolean> over) {
        waiting.compute(key, (same, others) -> {
            Set<CompletableFuture<Boolean>> all = others == null ? new HashSet<>() : others;
            all.add(over);
            return all;
        });
    }

    @SuppressWarnings("CollectionUndefinedEquality") // A watcher is known by its identity.
    private void unwatch(K key, CompletableFuture<Boolean> over) {
        waiting.computeIfPresent(key, (same, all) -> all.remove(over) && all.isEmpty() ? null : all);
    }
}
