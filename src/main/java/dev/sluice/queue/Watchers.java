package dev.sluice.queue;

import dev.sluice.job.Batch;
import dev.sluice.job.Job;
import dev.sluice.queue.ledger.Reader;
import dev.sluice.queue.ledger.Writer;
import dev.sluice.store.Tables;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The callers that wait for a job or a batch to finish. They hold no thread, and their leaving changes nothing. */
@Singleton
public class Watchers {
    /** A set is changed only inside the map's {@code compute}, or after it has been taken out. */
    private final Map<String, Set<CompletableFuture<Boolean>>> waiting = new ConcurrentHashMap<>();

    private final AtomicInteger looksWanted = new AtomicInteger();
    private final Reader reader;
    private volatile boolean closed;

    Watchers(Reader reader, Writer writer) {
        this.reader = reader;
        writer.onCommit(ledger -> ledger.finished().forEach(this::release));
    }

    /** Another replica may have finished something. Many calls while a look is under way make one more look. */
    public void lookAgain() {
        if (!waiting.isEmpty() && looksWanted.getAndIncrement() == 0) {
            look();
        }
    }

    /** Reads a job or batch once it is final, or as it stands when the wait is over. */
    <T> Uni<T> await(String id, Duration wait, Function<Tables, T> read, Predicate<T> isFinal) {
        if (wait.isZero()) {
            return reader.read(read);
        }
        return Uni.createFrom().deferred(() -> {
            // Watching begins before the first read, or a finish between the two would be missed.
            CompletableFuture<Boolean> over = watch(id).completeOnTimeout(true, wait.toMillis(), TimeUnit.MILLISECONDS);
            return reader.read(read)
                    .chain(first -> isFinal.test(first) || closed
                            ? Uni.createFrom().item(first)
                            : Uni.createFrom().completionStage(over).chain(() -> reader.read(read)))
                    .onTermination()
                    .invoke(() -> unwatch(id, over));
        });
    }

    void close() {
        closed = true;
        waiting.keySet().forEach(this::release);
    }

    private CompletableFuture<Boolean> watch(String id) {
        CompletableFuture<Boolean> over = new CompletableFuture<>();
        waiting.compute(id, (same, others) -> {
            Set<CompletableFuture<Boolean>> all = others == null ? new HashSet<>() : others;
            all.add(over);
            return all;
        });
        return over;
    }

    @SuppressWarnings("CollectionUndefinedEquality") // A watcher is known by its identity.
    private void unwatch(String id, CompletableFuture<Boolean> over) {
        over.cancel(false);
        waiting.computeIfPresent(id, (same, all) -> all.remove(over) && all.isEmpty() ? null : all);
    }

    private void release(String id) {
        Set<CompletableFuture<Boolean>> all = waiting.remove(id);
        if (all != null) {
            all.forEach(over -> over.complete(true));
        }
    }

    private void look() {
        int served = looksWanted.get();
        reader.read(tables -> finishedAmong(tables, List.copyOf(waiting.keySet())))
                .onFailure()
                .recoverWithItem(List.of())
                .subscribe()
                .with(finished -> {
                    finished.forEach(this::release);
                    if (looksWanted.addAndGet(-served) > 0) {
                        look();
                    }
                });
    }

    private static List<String> finishedAmong(Tables tables, List<String> ids) {
        return Stream.concat(
                        tables.jobs().find(ids).stream()
                                .filter(job -> job.state().isFinal())
                                .map(Job::id),
                        tables.batches().find(ids).stream()
                                .filter(Batch::isFinished)
                                .map(Batch::id))
                .toList();
    }
}
