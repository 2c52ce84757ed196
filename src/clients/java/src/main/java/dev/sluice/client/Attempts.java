package dev.sluice.client;

import static java.lang.System.Logger.Level.ERROR;
import static java.lang.System.Logger.Level.WARNING;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;

/** Runs handlers on threads that it keeps, and sees that each attempt ends, even if its handler does not. */
final class Attempts {

    /** How long a handler that is told to give up at a stop has to save a checkpoint and return. */
    private static final Duration WIND_DOWN = Duration.ofSeconds(1);

    /** A handler hangs if it is still there this long after it lost its job, or its outcome was decided. */
    private static final Duration HANG = Duration.ofSeconds(3);

    private static final String FUTURES = "java\\.util\\.concurrent\\.(CompletableFuture|FutureTask|ForkJoinTask)\\..*";

    private final Function<Claim, Outcome> handlers;
    private final Claims claims;
    private final Shutdown shutdown;
    private final int concurrency;
    private final Consumer<Throwable> stopWorker;
    private final ThreadPoolExecutor threads;

    /** Added to without the lock, since Claims holds its own then. This is notified of each removal. */
    private final Set<Claim> running = ConcurrentHashMap.newKeySet();

    // All the rest is guarded by this.
    private final Set<Claim> hung = new HashSet<>();

    /** Failures that wait a tick, for the signal that may have caused them. */
    private final List<Outcome> unplanned = new ArrayList<>();

    /** Outcomes that wait, while the worker winds down, until their jobs' processes are killed. */
    private final List<Outcome> withheld = new ArrayList<>();

    private final List<ProcessHandle> processes = new ArrayList<>();
    private boolean windingDown;

    /** The JVM's shutdown has ended a job that will run again. */
    private boolean cutShort;

    Attempts(
            Function<Claim, Outcome> handlers,
            Claims claims,
            Shutdown shutdown,
            int concurrency,
            Consumer<Throwable> stopWorker) {
        this.handlers = handlers;
        this.claims = claims;
        this.shutdown = shutdown;
        this.concurrency = concurrency;
        this.stopWorker = stopWorker;
        // With a queue that has no bound, the core size is the number of threads.
        this.threads = new ThreadPoolExecutor(
                concurrency,
                Integer.MAX_VALUE,
                0,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(),
                Worker.daemons("sluice-job"));
    }

    void start(Claim claim) {
        running.add(claim);
        threads.execute(() -> attempt(claim));
    }

    void watch() throws InterruptedException {
        while (true) {
            List<Outcome> failures = takeUnplanned();
            Thread.sleep(Shutdown.TICK.toMillis());
            failures.forEach(this::settleUnplanned);
            running.forEach(this::inspect);
        }
    }

    /** Lets the handlers go on for the grace, then tells them to give up, and releases their jobs. */
    void windDown(Duration grace) throws InterruptedException {
        if (!Monitors.await(this, running::isEmpty, grace)) {
            blameExitInPool();
            giveUp();
            Monitors.await(this, running::isEmpty, WIND_DOWN);
            running.forEach(claim -> Worker.LOG.log(
                    WARNING, "The handler of " + claim + " ignores the stop", claim.whereabouts("It is here")));
        }
        release();
    }

    /**
     * Releases the jobs whose work has ended. When the JVM ends that is all of them, once their processes are killed.
     * Gives whether there were any.
     */
    synchronized boolean release() {
        if (shutdown.begun()) {
            windingDown = true;
            running.forEach(claim -> end(Outcome.released(claim)));
            if (cutShort || !hung.isEmpty()) {
                processes.addAll(shutdown.processes());
                processes.forEach(ProcessHandle::destroyForcibly);
            }
        }
        boolean any = !withheld.isEmpty();
        withheld.forEach(claims::settle);
        withheld.clear();
        windingDown = false;
        return any;
    }

    /** Returns when the last handler has, which may be never. */
    void close() throws InterruptedException {
        threads.shutdown();
        threads.awaitTermination(Long.MAX_VALUE, TimeUnit.DAYS);
    }

    private void attempt(Claim claim) {
        try {
            Outcome outcome = claim.begin() ? handlers.apply(claim) : Outcome.released(claim);
            logIfOverdue(claim);
            // A handler that was told to give up may have returned half a result.
            end(claim.cancelled() ? Outcome.released(claim) : outcome);
        } catch (Throwable unreported) {
            // As when the heap is still full. This needs no memory, and the watch reports it.
            claim.crash = unreported;
        } finally {
            claim.end();
            recovered(claim);
        }
    }

    private void logIfOverdue(Claim claim) {
        Throwable where = claim.overdue;
        // One that hung has been logged as such.
        if (where != null && running.contains(claim)) {
            // The interrupt would close the channel of a log file.
            Thread.interrupted();
            Worker.LOG.log(ERROR, "The handler of " + claim + " ran past its timeout or lease", where);
        }
    }

    /** The first outcome of an attempt counts: its handler's, or that of a worker which has stopped waiting for it. */
    private synchronized void end(Outcome first) {
        if (!running.remove(first.claim)) {
            return;
        }
        Outcome outcome = first.claim.decided().orElse(first);
        cutShort |= shutdown.begun() && outcome.kind != Outcome.Kind.FINAL;
        if (outcome.kind == Outcome.Kind.UNPLANNED) {
            claims.vacate();
            unplanned.add(outcome);
        } else if (windingDown) {
            claims.vacate();
            withheld.add(outcome);
        } else {
            claims.finished(outcome);
        }
        notifyAll();
    }

    private synchronized List<Outcome> takeUnplanned() {
        List<Outcome> failures = List.copyOf(unplanned);
        unplanned.clear();
        return failures;
    }

    private void settleUnplanned(Outcome failure) {
        boolean excused = shutdown.begun() && failure.claim.crash == null;
        claims.settle(excused ? Outcome.released(failure.claim) : failure);
    }

    private void inspect(Claim claim) {
        // An exit that comes after the first runs no hooks, and just blocks.
        if (shutdown.begun() && claim.crash == null) {
            Throwable where = claim.whereabouts(Shutdown.EXIT);
            if (Shutdown.within(where, "java\\.lang\\.Runtime\\.exit")) {
                claim.crash = where;
            }
        }
        Throwable crash = claim.crash;
        if (crash != null) {
            end(Outcome.crashed(claim, crash));
            Worker.LOG.log(ERROR, "An attempt of " + claim + " failed", crash);
        } else if (claim.overFor(HANG)) {
            abandon(claim);
        }
    }

    /** A thread cannot be killed, so a hung one is left to itself, and another takes its place. */
    private synchronized void abandon(Claim claim) {
        if (!running.contains(claim)) {
            return;
        }
        Worker.LOG.log(
                ERROR,
                "The handler of " + claim + " hangs after it was told to give up",
                claim.whereabouts("It is here"));
        claim.interrupt();
        hung.add(claim);
        threads.setCorePoolSize(concurrency + hung.size());
        if (hung.size() >= Math.max(concurrency, 10)) {
            claims.stop();
            stopWorker.accept(new IllegalStateException(hung.size() + " handlers hang"));
        }
        end(Outcome.released(claim));
    }

    private synchronized void recovered(Claim claim) {
        if (hung.remove(claim)) {
            threads.setCorePoolSize(concurrency + hung.size());
        }
    }

    /** The handler whose task it was still waits for it, most likely on a future. Were it released, it would exit for ever. */
    private void blameExitInPool() {
        Throwable exit = shutdown.exitInPool();
        if (exit != null) {
            List<Claim> waiting = running.stream()
                    .filter(claim -> Shutdown.within(claim.whereabouts(Shutdown.EXIT), FUTURES))
                    .toList();
            (waiting.isEmpty() ? running : waiting).forEach(claim -> end(Outcome.crashed(claim, exit)));
        }
    }

    private synchronized void giveUp() {
        windingDown = true;
        // Now, since a handler that ends its child leaves the grandchildren with no link to this JVM.
        processes.addAll(shutdown.processes());
        running.forEach(Claim::cancel);
    }
}
