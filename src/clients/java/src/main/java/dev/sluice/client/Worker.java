package dev.sluice.client;

import static java.lang.System.Logger.Level.WARNING;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Runs your own code as jobs, on threads that it keeps. Set it up on one thread, and then {@link #run} it once. */
public final class Worker implements AutoCloseable {

    static final System.Logger LOG = System.getLogger(Worker.class.getName());

    /** The handler that has filled the heap fails soon too, which frees it. */
    private static final long MEMORY_PAUSE_MILLIS = 2000;

    private interface Loop {
        void run() throws InterruptedException;
    }

    private final Client client;
    private final Handlers handlers;
    private final ObjectNode claimFields = Json.object();
    private final ExecutorService loops = Executors.newCachedThreadPool(daemons("sluice-worker"));
    private final AtomicBoolean started = new AtomicBoolean();
    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();

    // Neither needs memory to be set, so that a full heap can stop the worker too.
    private final CountDownLatch stop = new CountDownLatch(1);
    private volatile @Nullable Throwable failure;

    private boolean guest;
    private int concurrency = 1;
    private Duration lease = Duration.ofSeconds(30);
    private Duration grace = Duration.ofSeconds(8);

    /** The URL is that in {@code SLUICE_URL}, or else {@code http://localhost:8080}. */
    public Worker() {
        this(new Client());
    }

    public Worker(String url) {
        this(new Client(url));
    }

    /** A worker with this client's URL, token and mapper. */
    public Worker(Client client) {
        this.client = client;
        this.handlers = new Handlers(client);
    }

    /** The most jobs at once. 1 by default. */
    public Worker concurrency(int concurrency) {
        if (concurrency < 1) {
            throw new IllegalArgumentException("concurrency must be 1 or more, not " + concurrency);
        }
        this.concurrency = concurrency;
        return this;
    }

    /** How long after this process dies its jobs go to others. 30 seconds by default. */
    public Worker lease(Duration lease) {
        this.lease = lease;
        return this;
    }

    /** How long running jobs may go on after a stop. 8 seconds by default. */
    public Worker grace(Duration grace) {
        this.grace = grace;
        return this;
    }

    /** All by default. */
    public Worker queues(String... queues) {
        claimFields.putPOJO("queues", List.of(queues));
        return this;
    }

    /** The host's name and the process's id by default. */
    public Worker name(String name) {
        claimFields.put("worker", name);
        return this;
    }

    /** Jackson reads the input, as a record, a map or a {@code JsonNode}. One that does not fit fails for good. */
    public <I> Worker job(String type, Class<I> input, Handler<I> handler) {
        handlers.add(type, input, handler);
        return this;
    }

    /** Runs around each attempt. The first that is given is the outermost. */
    public Worker middleware(Middleware middleware) {
        handlers.add(middleware);
        return this;
    }

    /**
     * Works until {@link #close}, an interrupt, or the JVM's shutdown, as at SIGTERM.
     *
     * @throws SluiceException if Sluice refuses the worker, as for a wrong token
     * @throws IllegalStateException if it cannot go on, as when too many handlers hang. Uncaught, this ends the JVM
     */
    public void run() {
        if (handlers.types().isEmpty() || started.getAndSet(true)) {
            throw new IllegalStateException("a worker runs once, after job() has given it a handler");
        }
        try {
            work();
            Throwable cause = failure;
            if (cause != null) {
                throw cause instanceof SluiceException refusal ? refusal : Shutdown.failure(cause, !guest);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (OutOfMemoryError evenToStop) {
            if (guest) {
                throw evenToStop;
            }
            // The JVM could not end in order either, and would stay up without working.
            Runtime.getRuntime().halt(1);
        } finally {
            ended.complete(true);
        }
    }

    /**
     * Takes no more jobs, finishes what it can within the grace, and releases the rest. A handler that will not give up
     * keeps its job until it or the JVM ends, so that the work is not done twice at once.
     */
    @Override
    public void close() {
        beginStop();
        // A handler would wait for itself.
        if (started.get() && Claim.current() == null) {
            ended.join();
        }
    }

    /** In an application that stops it in its own order, and that it must not end. */
    Worker asGuest() {
        guest = true;
        return this;
    }

    void beginStop() {
        stop.countDown();
    }

    Handlers handlers() {
        return handlers;
    }

    /** Daemons, so that a handler which hangs cannot keep the process alive. */
    static ThreadFactory daemons(String name) {
        return task -> {
            var thread = new Thread(task, name);
            thread.setDaemon(true);
            return thread;
        };
    }

    private void work() throws InterruptedException {
        if (!claimFields.has("worker")) {
            name(usualName());
        }
        claimFields.put("lease", lease.toString()).putPOJO("types", handlers.types());
        var claims = new Claims(client.connection(), claimFields, concurrency);
        var heartbeats = new Heartbeats(client.connection(), lease, claims::held);
        var shutdown = new Shutdown(guest);
        var stepCalls = new StepCalls(client.connection());
        var attempts = new Attempts(
                claim -> handlers.run(claim, new ClaimHost(claim, client, stepCalls, shutdown)),
                claims,
                shutdown,
                concurrency,
                this::fail);
        shutdown.hook(() -> {
            if (guest) {
                return;
            }
            stop.countDown();
            ended.join();
            if (attempts.release()) {
                awaitSettled(claims);
            }
        });
        for (int call = 0; call < Claims.MOST_CALLS; call++) {
            startLoop(() -> claims.claim(attempts::start));
        }
        for (int call = 0; call < StepCalls.MOST_CALLS; call++) {
            startLoop(stepCalls::run);
        }
        startLoop(claims.settlements::send);
        startLoop(heartbeats::watch);
        startLoop(heartbeats::report);
        startLoop(attempts::watch);
        try {
            stop.await();
            if (failure instanceof OutOfMemoryError) {
                Thread.sleep(MEMORY_PAUSE_MILLIS);
                client.connection().transport().reset();
            }
        } finally {
            claims.stop();
            startLoop(claims::endPoll);
            attempts.windDown(grace);
            awaitSettled(claims);
            // A handler that carries on still needs its heartbeats, and the hook.
            startLoop(() -> {
                attempts.close();
                claims.awaitSettled(lease);
                shutdown.unhook();
                loops.shutdownNow();
            });
        }
    }

    private void awaitSettled(Claims claims) {
        try {
            if (!claims.awaitSettled(lease.plusSeconds(5))) {
                LOG.log(WARNING, "Stopping with jobs unsettled, which will run again");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** A loop that fails stops the worker, which would otherwise look healthy and do nothing. */
    private void startLoop(Loop loop) {
        loops.execute(() -> {
            try {
                runDespiteFullHeap(loop);
            } catch (InterruptedException stopped) {
                // Its work is over.
            } catch (Throwable thrown) {
                fail(thrown);
            }
        });
    }

    /** A loop that found no memory may have lost a job, so the worker stops. It needs the loop to release the rest. */
    private void runDespiteFullHeap(Loop loop) throws InterruptedException {
        while (true) {
            try {
                loop.run();
                return;
            } catch (OutOfMemoryError full) {
                fail(full);
                Thread.sleep(MEMORY_PAUSE_MILLIS);
            }
        }
    }

    private void fail(Throwable cause) {
        if (failure == null) {
            failure = cause;
        }
        stop.countDown();
    }

    static String usualName() {
        return hostName() + ":" + ProcessHandle.current().pid();
    }

    private static String hostName() {
        try {
            return InetAddress.getLocalHost().getHostName();
        } catch (UnknownHostException e) {
            return "worker";
        }
    }
}
