package dev.sluice.service;

import dev.sluice.engine.Caller;
import dev.sluice.job.Ids;
import dev.sluice.job.Job;
import dev.sluice.job.QueueScope;
import dev.sluice.job.Refusal;
import dev.sluice.service.request.EventCursor;
import dev.sluice.service.view.Events;
import dev.sluice.store.Tables;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;

/** Tells those who follow a job what happens to it. They share one look at the store a few times a second, whichever replica writes. */
public final class Followers {
    private static final long MILLIS_BETWEEN_LOOKS = 200;

    private record Seen(String job, EventCursor cursor) {}

    private final AtomicBoolean lookPlanned = new AtomicBoolean();
    private final Reader reader;
    private final Watchlist<Seen> changes;
    private volatile boolean closed;

    public Followers(Reader reader) {
        this.reader = reader;
        changes = new Watchlist<>(reader, Followers::changedAmong);
    }

    public CompletableFuture<Events> read(Caller caller, String id, EventCursor seen, QueueScope scope) {
        if (closed) {
            throw Refusal.unavailable("this replica is shutting down; try again");
        }
        return reader.answer(caller, new Seen(id, seen), tables -> {
            Job job = Jobs.row(tables, id, scope);
            return Events.since(seen, job, tables);
        });
    }

    /** As {@link #read}, once there is something to tell or the wait is over. */
    public CompletableFuture<Events> await(
            Caller caller, String id, EventCursor seen, Duration wait, QueueScope scope) {
        return changes.await(
                        caller,
                        List.of(new Seen(id, seen)),
                        () -> {
                            planLook();
                            return CompletableFuture.completedFuture(true);
                        },
                        watching -> wait,
                        () -> CompletableFuture.completedFuture(true))
                .thenCompose(over -> read(caller, id, seen, scope));
    }

    public void close() {
        closed = true;
        changes.close();
    }

    private void planLook() {
        if (lookPlanned.compareAndSet(false, true)) {
            CompletableFuture.delayedExecutor(MILLIS_BETWEEN_LOOKS, TimeUnit.MILLISECONDS, Runnable::run)
                    .execute(() -> {
                        lookPlanned.set(false);
                        if (!changes.isEmpty()) {
                            changes.lookAgain();
                            planLook();
                        }
                    });
        }
    }

    /** A job that is gone has changed too. */
    private static List<Seen> changedAmong(Tables tables, List<Seen> followed) {
        Set<Seen> current = tables.jobs()
                .scan(followed.stream().map(seen -> Ids.seq(seen.job)).distinct())
                .map(job -> new Seen(job.id(), EventCursor.of(job)))
                .collect(Collectors.toSet());
        return followed.stream().filter(seen -> !current.contains(seen)).toList();
    }
}
