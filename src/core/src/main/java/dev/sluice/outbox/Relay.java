package dev.sluice.outbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.sluice.engine.Daemons;
import dev.sluice.engine.Engine;
import dev.sluice.engine.Listener;
import dev.sluice.engine.command.DrainOutbox;
import dev.sluice.engine.state.Effects;
import dev.sluice.engine.state.Environment;
import dev.sluice.engine.state.Transition;
import dev.sluice.job.JobSpec;
import dev.sluice.job.Limits;
import dev.sluice.job.Refusal;
import dev.sluice.service.request.Submissions;
import dev.sluice.store.JobStore;
import dev.sluice.store.OutboxTable;
import dev.sluice.store.StoreUnavailableException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.jboss.logging.Logger;

/**
 * Reads the outbox, if there is one, and hands its rows to the engine. An application that embeds Sluice wakes it after each
 * commit. For other writers it polls: a notification would not pass a pooler, and would make their commits take turns.
 */
public final class Relay implements Listener {
    private static final Logger LOG = Logger.getLogger(Relay.class);
    private static final long POLL_NANOS = Duration.ofMillis(40).toNanos();
    /** Where every writer wakes it, only a crash leaves rows to be found. */
    private static final long SLOW_POLL_NANOS = Duration.ofSeconds(1).toNanos();

    private static final long NO_TABLE_NANOS = Duration.ofSeconds(3).toNanos();
    private static final long AFTER_FAILURE_NANOS = Duration.ofMillis(500).toNanos();

    private final JobStore store;
    private final Engine engine;
    private final Submissions submissions;
    private final InvalidRows invalid;
    private final Places missing;
    private final Places full;
    private final boolean polls;

    /** Not the thread's own permit, which any lock that it takes may use up. */
    private final Semaphore woken = new Semaphore(0);

    /** Completed by the next round that begins. */
    private final AtomicReference<CompletableFuture<Boolean>> nextRound =
            new AtomicReference<>(new CompletableFuture<>());

    // Touched by the relay's thread alone.
    private boolean failing;
    private boolean hasTable;

    /** @param polls whether there are writers that do not wake it */
    public Relay(
            JobStore store,
            Engine engine,
            Submissions submissions,
            InvalidRows invalid,
            Environment environment,
            boolean polls) {
        this.polls = polls;
        hasTable = polls;
        this.store = store;
        this.engine = engine;
        this.submissions = submissions;
        this.invalid = invalid;
        missing = new Places(store, environment, true);
        full = new Places(store, environment, false);
    }

    public void start() {
        engine.listen(this);
        new Daemons("sluice-outbox").newThread(this::run).start();
    }

    public void wake() {
        woken.release();
    }

    /** Completes after a round that has begun since the call. */
    public CompletableFuture<?> catchUp() {
        CompletableFuture<?> round = requireNonNull(nextRound.get());
        wake();
        return round;
    }

    /** A job that ends leaves room. Every replica has a relay, so each need hear only of its own commits. */
    @Override
    public void committed(Effects effects, Instant now) {
        if (full.isInUse()) {
            for (Transition move : effects.transitions) {
                if (move.after().state().isFinal()) {
                    JobSpec spec = move.after().spec();
                    full.mayBeOpen(spec.queue());
                    full.mayBeOpen(OutboxTable.place(spec.queue(), spec.key()));
                }
            }
        }
    }

    private void run() {
        while (!engine.isDraining()) {
            try {
                woken.drainPermits();
                boolean unused = woken.tryAcquire(roundForWaiters(), TimeUnit.NANOSECONDS);
                failing = false;
            } catch (InterruptedException stopped) {
                return;
            } catch (RuntimeException | Error failure) {
                // The engine reports outages. A table that is gone, or closed to Sluice, fails only here.
                if (!failing && !(failure.getCause() instanceof Refusal)) {
                    LOG.errorf(
                            failure instanceof StoreUnavailableException ? null : failure,
                            "The outbox cannot be drained: %s",
                            failure.getMessage());
                }
                failing = true;
                LockSupport.parkNanos(AFTER_FAILURE_NANOS);
            }
        }
        requireNonNull(nextRound.get()).complete(true);
    }

    private long roundForWaiters() {
        CompletableFuture<Boolean> waiters = requireNonNull(nextRound.getAndSet(new CompletableFuture<>()));
        try {
            return engine.isStoreUp() ? round() : POLL_NANOS;
        } finally {
            waiters.complete(true);
        }
    }

    /** Gives the time to the next. */
    private long round() {
        hasTable =
                hasTable || store.read(tables -> tables.outbox().orElseThrow().exists());
        if (!hasTable) {
            return NO_TABLE_NANOS;
        }
        return relaySome() ? 0 : polls || full.isInUse() ? POLL_NANOS : SLOW_POLL_NANOS;
    }

    /** Says whether there may be more to do at once. */
    private boolean relaySome() {
        invalid.countIfDue();
        // Rows whose queue or type has come are older than the fresh ones, so they all go first.
        if (retry(missing)) {
            return true;
        }
        boolean moved = drain(store.read(tables -> tables.outbox().orElseThrow().fresh()));
        return retry(full) || moved;
    }

    private boolean retry(Places places) {
        List<OutboxTable.Entry> entries = places.next();
        boolean moved = drain(entries);
        if (moved) {
            entries.forEach(entry -> places.mayBeOpen(entry.mark().place()));
        }
        return moved;
    }

    /** Says whether any row was stored or marked anew, and so has made way for the next. */
    private boolean drain(List<OutboxTable.Entry> entries) {
        return !entries.isEmpty() && commit(entries.stream().map(this::parse).toList()) > 0;
    }

    private DrainOutbox.Row parse(OutboxTable.Entry entry) {
        if (entry.bytes() > Limits.JOB_BYTES) {
            return DrainOutbox.Row.rejected(entry, "a job may have 1 MiB; this one has " + entry.bytes() + " bytes");
        }
        try {
            return DrainOutbox.Row.of(entry, submissions.job(entry.job().getBytes(UTF_8), entry.trace()));
        } catch (Refusal refusal) {
            return refusal.reason() == Refusal.Reason.NEEDS_SERVER
                    ? DrainOutbox.Row.leftToServers(entry, refusal.getMessage())
                    : DrainOutbox.Row.rejected(entry, refusal.getMessage());
        } catch (RuntimeException fault) {
            LOG.errorf(fault, "Row %d of the outbox could not be checked", entry.id());
            return DrainOutbox.Row.rejected(entry, "this job could not be checked; see Sluice's log");
        }
    }

    /** A fault is narrowed down to its row, which the engine then rejects. */
    private int commit(List<DrainOutbox.Row> rows) {
        try {
            DrainOutbox.Drained drained = engine.submit(new DrainOutbox(rows)).join();
            drained.marked().forEach((id, mark) -> {
                if (mark.error() != null) {
                    invalid.report(id, mark.error());
                }
            });
            return drained.stored() + drained.marked().size();
        } catch (CompletionException failure) {
            if (failure.getCause() instanceof Refusal || rows.size() == 1) {
                throw failure;
            }
            int half = rows.size() / 2;
            return commit(rows.subList(0, half)) + commit(rows.subList(half, rows.size()));
        }
    }
}
