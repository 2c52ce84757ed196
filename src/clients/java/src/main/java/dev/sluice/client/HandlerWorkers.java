package dev.sluice.client;

import static java.lang.System.Logger.Level.ERROR;

import dev.sluice.client.spi.HandlerMethod;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The workers that run an application's {@link Handles} methods: one for each with a concurrency, and one for the rest. */
final class HandlerWorkers {
    private static final Duration BEFORE_REPLACING = Duration.ofSeconds(5);

    private record Bound(HandlerMethod method, Supplier<?> target) {}

    private final Client client;
    private final ClientSluice.Options options;
    private final BooleanSupplier inTransaction;
    private final Map<String, Bound> byType = new ConcurrentHashMap<>();
    private final List<Middleware> middleware = new CopyOnWriteArrayList<>();

    // All guarded by this, which is notified of a stop.
    private final List<Thread> threads = new ArrayList<>();
    private final List<Worker> workers = new ArrayList<>();
    private boolean running;

    private volatile boolean broken;

    HandlerWorkers(Client client, ClientSluice.Options options, BooleanSupplier inTransaction) {
        this.inTransaction = inTransaction;
        this.client = client;
        this.options = options;
    }

    synchronized List<HandlerMethod> add(Class<?> type, Supplier<?> target) {
        checkNotRunning();
        List<HandlerMethod> methods = HandlerMethod.in(type);
        HandlerMethod.refuseDuplicates(Stream.concat(byType.values().stream().map(Bound::method), methods.stream())
                .toList());
        methods.forEach(method -> InputCheck.require(client.mapper(), method));
        methods.forEach(method -> byType.put(method.type(), new Bound(method, target)));
        return methods;
    }

    synchronized void add(Middleware innermost) {
        checkNotRunning();
        middleware.add(innermost);
    }

    Set<String> types() {
        return byType.keySet();
    }

    synchronized boolean areRunning() {
        return running;
    }

    boolean areHealthy() {
        return !broken;
    }

    void declare(String type) {
        declare(client, List.of(type));
    }

    synchronized void start() {
        if (running || byType.isEmpty()) {
            return;
        }
        checkAccepted();
        running = true;
        List<Bound> sharing = new ArrayList<>();
        for (Bound handler : byType.values()) {
            int own = handler.method.concurrency();
            if (own == 0) {
                sharing.add(handler);
            } else {
                keepRunning(() -> worker(List.of(handler))
                        .concurrency(own)
                        .name(Worker.usualName() + ":" + handler.method.type()));
            }
        }
        if (!sharing.isEmpty()) {
            keepRunning(() -> worker(sharing).concurrency(options.concurrency()));
        }
    }

    void stop(Duration grace) {
        for (Thread thread : beginStop(grace)) {
            // A handler would wait for itself.
            if (Claim.current() == null) {
                boolean unused = Monitors.despiteInterrupts(() -> {
                    thread.join();
                    return true;
                });
            }
        }
    }

    boolean runNext() throws InterruptedException {
        return !byType.isEmpty()
                && SingleAttempt.run(client, worker(byType.values()).handlers());
    }

    private synchronized List<Thread> beginStop(Duration grace) {
        running = false;
        workers.forEach(worker -> worker.grace(grace).beginStop());
        notifyAll();
        threads.removeIf(thread -> !thread.isAlive());
        return List.copyOf(threads);
    }

    /** A refusal stops the start. A server that is away does not: the workers wait for it. */
    private void checkAccepted() {
        try {
            declare(client.withRetryFor(Duration.ZERO), types());
        } catch (SluiceException failure) {
            if (failure.refused()) {
                throw failure.because("The handlers are "
                        + byType.values().stream().map(Bound::method).toList());
            }
        }
    }

    /** By a claim for no job, which needs no more than a worker's scope and leaves a type's defaults alone. */
    private static void declare(Client client, Collection<String> types) {
        var claim = Map.of("worker", Worker.usualName(), "types", types, "max", 0);
        client.call(
                client.connection().request("POST", "/v1/claims", Json.write(Json.MAPPER, claim)), Connection::isPage);
    }

    private Worker worker(Collection<Bound> handlers) {
        Worker worker = new Worker(client).asGuest().lease(options.lease());
        middleware.forEach(worker::middleware);
        handlers.forEach(each -> worker.job(each.method.type(), each.method.input(), job -> {
            job.branches().watchTransactions(inTransaction);
            return each.method.call(each.target.get(), job);
        }));
        return worker;
    }

    private void keepRunning(Supplier<Worker> make) {
        Thread thread = new Thread(() -> replaceUntilStopped(make), "sluice-handlers");
        thread.setDaemon(false);
        threads.add(thread);
        thread.start();
    }

    /** A worker that cannot go on must not end its host, and nobody may be watching the health checks. */
    private void replaceUntilStopped(Supplier<Worker> make) {
        for (Worker worker = make.get(); enlist(worker); worker = make.get()) {
            try {
                worker.run();
            } catch (RuntimeException | OutOfMemoryError failure) {
                if (!(failure instanceof SluiceException)) {
                    broken = true;
                }
                Worker.LOG.log(ERROR, "A worker has stopped, and another will take its place", failure);
            }
            rest(worker);
        }
    }

    private synchronized boolean enlist(Worker worker) {
        return running && workers.add(worker);
    }

    private synchronized void rest(Worker ended) {
        workers.remove(ended);
        boolean unused = Monitors.despiteInterrupts(() -> Monitors.await(this, () -> !running, BEFORE_REPLACING));
    }

    private void checkNotRunning() {
        if (running) {
            throw new IllegalStateException("handlers and middleware are given before the start");
        }
    }
}
