package dev.sluice.client;

import static java.lang.System.Logger.Level.WARNING;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;

/** Runs your own code as jobs, each on a thread of its own. Set it up on one thread, and then {@link #run} it once. */
public final class Worker implements AutoCloseable {

    static final System.Logger LOG = System.getLogger(Worker.class.getName());

    /** How long a handler that is told to give up has to save a checkpoint and return. */
    private static final Duration WIND_DOWN = Duration.ofSeconds(1);

    private interface Loop {
        void run() throws InterruptedException;
    }

    private record Type<I>(Class<I> input, Handler<I> handler) {

        Outcome run(Claim claim, Client client) throws Exception {
            var job = new Job<>(claim, client, input);
            Object result = handler.run(job);
            return Outcome.succeeded(claim, client.mapper(), result, job.spawned());
        }
    }

    private final Client client;
    private final Map<String, Type<?>> types = new LinkedHashMap<>();
    private final ObjectNode ask = Connection.JSON.createObjectNode();
    private final AtomicBoolean started = new AtomicBoolean();
    private final CompletableFuture<Boolean> stop = new CompletableFuture<>();
    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
    private int concurrency = 1;
    private Duration lease = Duration.ofSeconds(30);
    private Duration grace = Duration.ofSeconds(8);

    // Daemons, so that a handler whose job has been released cannot keep the process alive.
    private final ExecutorService threads = Executors.newCachedThreadPool(task -> {
        var thread = new Thread(task, "sluice-worker");
        thread.setDaemon(true);
        return thread;
    });

    public Worker(String url) {
        this(new Client(url));
    }

    /** A worker with this client's URL, token and mapper. */
    public Worker(Client client) {
        this.client = client;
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
        ask.putPOJO("queues", List.of(queues));
        return this;
    }

    /** The host's name and the process's id by default. */
    public Worker name(String name) {
        ask.put("worker", name);
        return this;
    }

    /** The input is read by Jackson, as a record, a map or a {@code JsonNode}. */
    public <I> Worker job(String type, Class<I> input, Handler<I> handler) {
        if (types.putIfAbsent(type, new Type<>(input, handler)) != null) {
            throw new IllegalArgumentException("the type " + type + " has a handler already");
        }
        return this;
    }

    /**
     * Works until {@link #close}, an interrupt, or the JVM's shutdown, as at SIGTERM.
     *
     * @throws SluiceException if Sluice refuses the worker, as for a wrong token
     */
    public void run() {
        if (types.isEmpty() || started.getAndSet(true)) {
            throw new IllegalStateException("a worker runs once, after job() has given it a handler");
        }
        if (!ask.has("worker")) {
            name(hostName() + ":" + ProcessHandle.current().pid());
        }
        ask.put("lease", lease.toString()).putPOJO("types", List.copyOf(types.keySet()));
        var claims = new Claims(client.connection(), ask, concurrency);
        var heartbeats = new Heartbeats(client.connection(), lease, claims::held);
        var hook = new Thread(this::close, "sluice-stop");
        Runtime.getRuntime().addShutdownHook(hook);
        try {
            spin(() -> claims.claim(claim -> threads.execute(() -> attempt(claim, claims))));
            spin(claims::settle);
            spin(heartbeats::watch);
            spin(heartbeats::report);
            workUntilStopped(claims);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            threads.shutdownNow();
            ended.complete(true);
            unhook(hook);
        }
    }

    /** Takes no more jobs, finishes what it can within the grace, releases the rest, and then returns. */
    @Override
    public void close() {
        stop.complete(true);
        if (started.get()) {
            ended.join();
        }
    }

    private void workUntilStopped(Claims claims) throws InterruptedException {
        try {
            stop.get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e.getCause());
        } finally {
            drain(claims);
        }
    }

    private void drain(Claims claims) throws InterruptedException {
        claims.stop();
        if (claims.awaitSettled(grace)) {
            return;
        }
        claims.held().forEach(Claim::cancel);
        if (claims.awaitSettled(WIND_DOWN)) {
            return;
        }
        for (Claim claim : claims.held()) {
            if (claim.finish()) {
                claims.finished(Outcome.released(claim));
            }
        }
        if (!claims.awaitSettled(lease.plusSeconds(5))) {
            LOG.log(WARNING, "Stopping with jobs unsettled, which will run again");
        }
    }

    private void attempt(Claim claim, Claims claims) {
        Outcome outcome = claim.begin() ? outcome(claim) : Outcome.released(claim);
        if (claim.finish()) {
            // A handler that was told to give up may have returned half a result.
            claims.finished(claim.cancelled() ? Outcome.released(claim) : outcome);
        }
    }

    private Outcome outcome(Claim claim) {
        String type = claim.item.path("type").asText();
        try {
            return Objects.requireNonNull(types.get(type)).run(claim, client);
        } catch (Throwable thrown) {
            if (!claim.cancelled() && !(thrown instanceof Postponed)) {
                String id = claim.item.path("id").asText();
                LOG.log(WARNING, "An attempt of " + type + " job " + id + " failed", thrown);
            }
            return Outcome.thrown(claim, thrown);
        }
    }

    /** A loop that fails stops the worker, which would otherwise look healthy and do nothing. */
    private void spin(Loop loop) {
        threads.execute(() -> {
            try {
                loop.run();
            } catch (Throwable failure) {
                stop.completeExceptionally(failure);
            }
        });
    }

    private static void unhook(Thread hook) {
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException shuttingDown) {
            // It is the hook that stopped this worker.
        }
    }

    private static String hostName() {
        try {
            return InetAddress.getLocalHost().getHostName();
        } catch (UnknownHostException e) {
            return "worker";
        }
    }
}
