package dev.sluice.service;

import dev.sluice.engine.Daemons;
import dev.sluice.engine.Engine;
import dev.sluice.engine.command.Recover;
import dev.sluice.store.JobStore;
import dev.sluice.store.Replicas;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jboss.logging.Logger;

/**
 * This replica's right to its claims. One row keeps them all, so a renewal costs the same under any load; it has a thread
 * and a connection of its own, and takes no lock. A store without replicas needs none. It also puts back
 * the jobs of processes that have died.
 */
public final class ReplicaLease {
    private static final Logger LOG = Logger.getLogger(ReplicaLease.class);
    private static final int RENEWALS_PER_LEASE = 5;
    /** It is also given up this fraction early, so that attempts stop here before they can start elsewhere. */
    private static final int CHECKS_PER_LEASE = 10;

    /** Two threads, because the check must go on while a renewal hangs. */
    private final ScheduledExecutorService timers = Executors.newScheduledThreadPool(2, new Daemons("sluice-lease"));

    private final JobStore store;
    private final Engine engine;
    private final String replica;
    private final Duration length;
    private final boolean needed;
    private final List<Runnable> onLapse = new CopyOnWriteArrayList<>();
    private volatile long heldUntil = System.nanoTime();

    /** Guarded by this. */
    private boolean lapsed = true;
    /** Renewals in a row that succeeded; guarded by this. */
    private int steadyRenewals;

    /** The last renewal, by the store's clock and by this process's; guarded by this. */
    private Instant renewedAt = Instant.EPOCH;

    private long askedAt = System.nanoTime();

    public ReplicaLease(JobStore store, Engine engine, String replica, Duration length) {
        this.store = store;
        this.engine = engine;
        this.replica = replica;
        this.length = length;
        needed = store.replicas().isPresent();
    }

    public boolean isHeld() {
        return !needed || System.nanoTime() - heldUntil < 0;
    }

    public void onLapse(Runnable abortAttempts) {
        onLapse.add(abortAttempts);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // They catch their own failures, and end with the executor.
    public void start() {
        if (!needed) {
            // Whatever runs at the start was left by a process that died.
            recover(new Recover(), engine::insist);
        }
        store.replicas().ifPresent(replicas -> {
            renew(replicas);
            long renewEvery = length.toNanos() / RENEWALS_PER_LEASE;
            long checkEvery = length.toNanos() / CHECKS_PER_LEASE / 2;
            timers.scheduleWithFixedDelay(() -> renew(replicas), renewEvery, renewEvery, TimeUnit.NANOSECONDS);
            timers.scheduleWithFixedDelay(this::check, checkEvery, checkEvery, TimeUnit.NANOSECONDS);
        });
    }

    public void stop() {
        timers.shutdown();
    }

    private void renew(Replicas replicas) {
        long asked = System.nanoTime();
        try {
            renewed(asked, replicas.renew(replica, length));
        } catch (RuntimeException | Error outage) {
            LOG.debug("The lease was not renewed", outage);
            synchronized (this) {
                steadyRenewals = 0;
            }
        }
    }

    private synchronized void renewed(long asked, Instant at) {
        // A process that was frozen can get here before the check does.
        check();
        if (lapsed && System.nanoTime() - asked > length.toNanos() / 2) {
            // It has waited out an outage, and would run out again before the next, with jobs just begun.
            return;
        }
        heldUntil = asked + length.toNanos() - length.toNanos() / CHECKS_PER_LEASE;
        lapsed = false;
        if (at.isAfter(renewedAt.plusNanos(System.nanoTime() - askedAt).plus(length.dividedBy(CHECKS_PER_LEASE)))) {
            steadyRenewals = 0;
        }
        renewedAt = at;
        askedAt = asked;
        // After an outage, or when the store's clock leaps forward, every lease has run out.
        // The others get more than half a lease to renew theirs.
        if (++steadyRenewals > RENEWALS_PER_LEASE / 2 + 1) {
            // In an outage it is dropped, since that ends every lease.
            recover(new Recover(at), engine::submit);
        }
    }

    private synchronized void check() {
        if (!lapsed && !isHeld()) {
            lapsed = true;
            steadyRenewals = 0;
            LOG.warn("The lease could not be renewed in time, so this replica hands back its running jobs");
            onLapse.forEach(Runnable::run);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The next renewal asks again.
    private static void recover(Recover some, Function<Recover, CompletableFuture<Boolean>> send) {
        send.apply(some).thenAccept(more -> {
            if (more) {
                recover(some, send);
            }
        });
    }
}
