package dev.sluice.queue.ledger;

import dev.sluice.job.Refusal;
import dev.sluice.store.JobStore;
import dev.sluice.store.StoreUnavailableException;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jboss.logging.Logger;

/**
 * Group commit. One thread puts all the writes that are waiting into one transaction, at once when it is idle, and
 * answers them after the commit. It sleeps until it is woken or a write's time comes.
 */
@Singleton
public class Writer {
    private static final Logger LOG = Logger.getLogger(Writer.class);
    private static final Duration AFTER_FAILURE = Duration.ofMillis(500);
    /** Timers count on a clock that stands still in a suspended machine, and the store's clock can be set. */
    private static final Duration LONGEST_SLEEP = Duration.ofMinutes(1);

    private final JobStore store;
    private final LedgerRules rules;
    private final RunningJobs running;
    private final Availability availability = new Availability();
    private final Queue<Write> inbox = new ConcurrentLinkedQueue<>();
    private final List<Consumer<Ledger>> commitListeners = new CopyOnWriteArrayList<>();
    private final AtomicBoolean woken = new AtomicBoolean();
    private final Thread thread = new Thread(this::run, "sluice-writer");
    private final Pulse pulse = new Pulse();
    private volatile boolean stopped;

    // Touched by the writer's thread alone.
    private List<Write> carried = new ArrayList<>();
    private long wakeAtNanos;

    public Writer(JobStore store, LedgerRules rules) {
        this.store = store;
        this.rules = rules;
        running = new RunningJobs(store.replicas().isEmpty());
        thread.setDaemon(true);
    }

    public void start() {
        thread.start();
    }

    /** Makes a change that takes no room. */
    public <T> Uni<T> change(Function<Ledger, T> change) {
        return change(Write.Phase.SETTLE, change);
    }

    public <T> Uni<T> change(Write.Phase phase, Function<Ledger, T> change) {
        return Uni.createFrom().emitter(emitter -> offer(new Change<>(phase, change, new Reply<>(emitter))));
    }

    /** Adds a write whose caller would rather hear of an outage at once. */
    public void offer(Write write) {
        if (stopped || !availability.isUp()) {
            throw Availability.refusal();
        }
        add(write);
    }

    public void add(Write write) {
        inbox.add(write);
        wake();
    }

    /** Asks for a transaction soon, in which the writes that stay on look again. */
    public void wake() {
        if (!woken.getAndSet(true)) {
            LockSupport.unpark(thread);
        }
    }

    /** The listener runs on the writer's thread, before the writes are answered. */
    public void onCommit(Consumer<Ledger> listener) {
        commitListeners.add(listener);
    }

    public boolean isStoreUp() {
        return availability.isUp();
    }

    public boolean isHealthy() {
        return stopped || (thread.isAlive() && !pulse.isStuck());
    }

    /** Says whether the thread has ended in time; it does not while a call to the store hangs. */
    public boolean stop(Duration patience) throws InterruptedException {
        stopped = true;
        wake();
        thread.join(patience.toMillis());
        return !thread.isAlive();
    }

    private void run() {
        while (!stopped) {
            long sleep = wakeAtNanos - System.nanoTime();
            // During an outage, wakes are left for the next try.
            if ((availability.isUp() && woken.getAndSet(false)) || sleep <= 0) {
                pulse.busy();
                writeWaiting();
                pulse.idle();
            } else {
                LockSupport.parkNanos(sleep);
            }
        }
    }

    private void writeWaiting() {
        List<Write> writes = carried;
        carried = new ArrayList<>();
        for (Write next = inbox.poll(); next != null; next = inbox.poll()) {
            writes.add(next);
        }
        writes.sort(Comparator.comparing(Write::phase));
        wakeAtNanos = System.nanoTime() + LONGEST_SLEEP.toNanos();
        write(writes);
    }

    private void write(List<Write> writes) {
        Ledger ledger;
        try {
            ledger = commit(writes);
        } catch (StoreUnavailableException outage) {
            availability.lost(outage);
            running.forget();
            fail(writes, Availability.refusal());
            return;
        } catch (RuntimeException | Error fault) {
            if (writes.size() > 1) {
                // Halving finds the write at fault, so that it fails without its neighbours.
                write(writes.subList(0, writes.size() / 2));
                write(writes.subList(writes.size() / 2, writes.size()));
            } else {
                LOG.error("A write to the store failed", fault);
                fail(writes, fault instanceof Refusal ? new IllegalStateException(fault) : fault);
            }
            return;
        }
        availability.confirmed();
        running.committed(ledger.rows().touched());
        commitListeners.forEach(listener -> guarded(() -> listener.accept(ledger)));
        writes.forEach(write -> guarded(() -> carryIf(write.committed(), write)));
    }

    private Ledger commit(List<Write> writes) {
        return store.write(transaction -> {
            long began = System.nanoTime();
            Ledger ledger = new Ledger(transaction, transaction.now(), rules);
            if (!availability.isUp()) {
                // On a full disk an empty transaction succeeds, so this one is given something to write.
                transaction.nextSeq();
            }
            ledger.rows()
                    .load(
                            writes.stream()
                                    .map(Write::jobId)
                                    .filter(Objects::nonNull)
                                    .toList(),
                            running);
            writes.forEach(write -> write.apply(ledger));
            History.makeRoom(ledger, 0);
            ledger.close();
            Instant latest = ledger.now().plus(LONGEST_SLEEP);
            if (ledger.wakeAt().isBefore(latest)) {
                wakeBy(began + Duration.between(ledger.now(), ledger.wakeAt()).toNanos());
            }
            return ledger;
        });
    }

    private void fail(List<Write> writes, Throwable failure) {
        wakeAtNanos = System.nanoTime() + AFTER_FAILURE.toNanos();
        writes.forEach(write -> guarded(() -> carryIf(write.failed(failure), write)));
    }

    private void carryIf(boolean again, Write write) {
        if (again) {
            carried.add(write);
        }
    }

    private void wakeBy(long nanos) {
        if (nanos - wakeAtNanos < 0) {
            wakeAtNanos = nanos;
        }
    }

    private static void guarded(Runnable step) {
        try {
            step.run();
        } catch (RuntimeException | Error fault) {
            LOG.error("A step after a write failed", fault);
        }
    }
}
