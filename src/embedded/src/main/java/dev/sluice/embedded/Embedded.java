package dev.sluice.embedded;

import dev.sluice.client.ClientSluice;
import dev.sluice.client.NewJob;
import dev.sluice.client.Sluice;
import dev.sluice.client.spi.HandlerMethod;
import dev.sluice.client.spi.Transaction;
import dev.sluice.core.Core;
import dev.sluice.job.Counts;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** A {@link Sluice} over the engine in this process. {@link SluiceBuilder} makes one with any settings. */
public class Embedded extends ClientSluice {
    private static final Logger LOG = Logger.getLogger(Embedded.class);
    private static final Duration LOOK_EVERY = Duration.ofMillis(20);

    private final Core core;
    private final EngineTransport transport;
    private final @Nullable Outbox outbox;
    private final Duration drain;
    private final AtomicBoolean closed = new AtomicBoolean();

    Embedded(SluiceBuilder builder, EngineTransport transport, Core core, @Nullable Outbox outbox) {
        super(builder.client(transport), builder.settings.handlers());
        this.core = core;
        this.transport = transport;
        this.outbox = outbox;
        drain = builder.settings.handlers().drain();
    }

    /** On SQLite. One process at a time can have the folder. */
    public static Embedded inFolder(Path folder) {
        return with(Map.of("sluice.store", "sqlite", "sluice.data-dir", folder.toString()))
                .embed();
    }

    /** In the schema {@code sluice}. It keeps three of the pool's connections until it is closed. */
    public static Embedded onPostgres(DataSource pool) {
        return with(Map.of("sluice.store", "postgres")).dataSource(pool).embed();
    }

    /** Its jobs end with the process. */
    public static Embedded inMemory() {
        return with(Map.of("sluice.store", "memory")).embed();
    }

    /**
     * Enqueues in the transaction that is open on a connection to Sluice's own database.
     *
     * @param job an input or a {@link NewJob}
     */
    public final String enqueue(Connection transaction, Object job) {
        Outbox table = outbox;
        if (table == null) {
            throw new IllegalStateException("only on PostgreSQL can a job be part of a connection's transaction");
        }
        return enqueue(NewJob.of(job), new Transaction() {
            @Override
            public String join(byte[] json, Map<String, String> trace) throws SQLException {
                return table.writeAndNotify(transaction, json, trace);
            }

            @Override
            public void afterCommit(Runnable action) {
                throw new IllegalStateException("a connection tells nobody of its commit");
            }
        });
    }

    /** The way into a framework's transactions, if the jobs are in its database. */
    public final Optional<Outbox> outbox() {
        return Optional.ofNullable(outbox);
    }

    public final Core core() {
        return core;
    }

    @Override
    public final List<HandlerMethod> handle(Class<?> type, Supplier<?> instance) {
        for (HandlerMethod handler : HandlerMethod.in(type)) {
            if (core.environment.isBuiltIn(handler.type())) {
                throw new IllegalArgumentException(handler + " cannot take the job type \"" + handler.type()
                        + "\", which is that of a JobHandler or of Sluice's server");
            }
        }
        return super.handle(type, instance);
    }

    @Override
    public final boolean isAlive() {
        return super.isAlive() && core.isHealthy();
    }

    @Override
    public final boolean isReady() {
        return !core.engine.isDraining() && core.isServed();
    }

    @Override
    public Sluice start() {
        transport.routes.stopping = false;
        return super.start();
    }

    /** Jobs that would be lost with the process are also started in that time. */
    @Override
    public final void stop() {
        long deadline = System.nanoTime() + drain.toNanos();
        transport.routes.stopping = true;
        flush(drain.plus(LAST_SUBMITS));
        try {
            while (!core.store.isDurable() && isRunning() && hasWork() && System.nanoTime() - deadline < 0) {
                Thread.sleep(LOOK_EVERY.toMillis());
            }
        } catch (InterruptedException impatient) {
            Thread.currentThread().interrupt();
        }
        stopWithin(Duration.ofNanos(deadline - System.nanoTime()));
    }

    /** Handlers may enqueue to their last moment, so the engine goes last. */
    @Override
    public final void close() {
        if (closed.getAndSet(true)) {
            return;
        }
        super.close();
        transport.close();
        core.drain();
        long lost =
                core.store.isDurable() || isShared() ? 0 : count(type -> true).unfinished();
        if (lost > 0) {
            LOG.warnf("%d unfinished jobs were only in memory, and are lost", lost);
        }
        try {
            core.close();
        } catch (InterruptedException impatient) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    protected boolean isShared() {
        return outbox != null;
    }

    /** A job that has been claimed may not have begun, and a stop would hand it back. */
    private boolean hasWork() {
        Counts handled = count(handledTypes()::contains);
        return handled.queued() + handled.running() > 0;
    }

    private Counts count(Predicate<String> types) {
        return core.store.read(tables -> tables.counts().all().values().stream()
                .flatMap(queue -> queue.entrySet().stream())
                .filter(type -> types.test(type.getKey()))
                .map(Map.Entry::getValue)
                .reduce(Counts.NONE, Counts::plus));
    }

    private static SluiceBuilder with(Map<String, String> settings) {
        return new SluiceBuilder(Settings.of(settings));
    }
}
