package dev.sluice.store.sql;

import static java.util.Objects.requireNonNull;

import dev.sluice.store.News;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Sends a replica's news after its commits. A transaction that notifies holds one lock of the whole cluster until its commit is
 * on disk. So the news has a transaction of its own, which writes nothing and has no disk to wait for.
 */
final class Announcer {
    private static final Logger LOG = Logger.getLogger(Announcer.class);

    /** News that comes within this pause after other news travels together. */
    private static final Duration PAUSE = Duration.ofMillis(3);

    private static final Duration LAST_NEWS = Duration.ofMillis(200);

    private final ExecutorService thread = Executors.newSingleThreadExecutor(task -> {
        Thread daemon = new Thread(task, "sluice-announcer");
        daemon.setDaemon(true);
        return daemon;
    });

    private final AtomicReference<@Nullable News> unsent = new AtomicReference<>();
    private final Consumer<News> send;

    Announcer(Consumer<News> send) {
        this.send = send;
    }

    /** It is called by one thread at a time, and not after {@link #close}. */
    void add(News news) {
        if (unsent.getAndUpdate(earlier -> earlier == null ? news : earlier.and(news)) == null) {
            thread.execute(this::sendUnsent);
        }
    }

    /** The last news may be of jobs that this replica has handed back. */
    void close() {
        thread.shutdown();
        try {
            thread.awaitTermination(LAST_NEWS.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException hurried) {
            Thread.currentThread().interrupt();
        }
    }

    private void sendUnsent() {
        try {
            send.accept(requireNonNull(unsent.getAndSet(null)));
        } catch (RuntimeException outage) {
            LOG.debug("News for the other replicas was lost", outage);
        }
        LockSupport.parkNanos(PAUSE.toNanos());
    }
}
