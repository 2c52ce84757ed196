package dev.sluice.client;

import static dev.sluice.client.Connection.escape;

import dev.sluice.client.spi.HandlerMethod;
import dev.sluice.client.spi.Traces;
import dev.sluice.client.spi.Transaction;
import java.sql.SQLException;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A {@link Sluice} over a {@link Client}, with the hooks that a framework sets before it hands it out. */
public class ClientSluice implements Sluice {
    /**
     * How handlers run.
     *
     * @param concurrency that which handlers without one of their own share
     * @param lease how long after this process dies its jobs run again
     * @param drain how long running jobs may go on after a stop
     */
    public record Options(int concurrency, Duration lease, Duration drain) {
        public static final Options DEFAULT = new Options(10, Duration.ofSeconds(10), Duration.ofSeconds(25));
    }

    protected static final Duration LAST_SUBMITS = Duration.ofSeconds(3);

    private final Client client;
    private final Options options;
    private final HandlerWorkers workers;
    private final AsyncCalls async = new AsyncCalls();
    private final CommittedJobs committed;

    private volatile Supplier<@Nullable Transaction> transactions = () -> null;
    private volatile Supplier<Map<String, String>> trace = Map::of;

    public ClientSluice(Client client, Options options) {
        this.client = client;
        this.options = options;
        workers = new HandlerWorkers(client, options, () -> transactions.get() != null);
        committed = new CommittedJobs(client);
    }

    /** The supplier gives the calling thread's transaction, or null. */
    public final void transactions(Supplier<@Nullable Transaction> current) {
        transactions = current;
    }

    public final void traces(Traces traces) {
        trace = traces::current;
        middleware(traces);
    }

    @Override
    public final String enqueue(NewJob job) {
        return enqueue(job, transactions.get());
    }

    @Override
    public final CompletionStage<String> enqueueAsync(NewJob job) {
        try {
            Transaction open = transactions.get();
            Submission submission = submission(job);
            return open == null
                    ? async.run(() -> store(submission, null))
                    : CompletableFuture.completedStage(store(submission, open));
        } catch (RuntimeException refused) {
            return CompletableFuture.failedStage(refused);
        }
    }

    @Override
    public final Client client() {
        return client;
    }

    @Override
    public final void queue(String name, Map<String, ?> settings) {
        client.put("/v1/queues/" + escape(name), settings);
    }

    @Override
    public final void schedule(String name, String cron, ZoneId zone, Object job) {
        NewJob work = NewJob.of(job);
        var schedule = Map.of("cron", cron, "zone", zone.equals(ZoneOffset.UTC) ? "UTC" : zone.getId(), "job", work);
        declaring(work, () -> client.put("/v1/schedules/" + escape(name), schedule));
    }

    @Override
    public final Sluice handle(Object handlers) {
        if (handle(handlers.getClass(), () -> handlers).isEmpty()) {
            throw new IllegalArgumentException(
                    handlers.getClass().getName() + " has no method that is marked @Handles");
        }
        return this;
    }

    /** The instance is asked for at each attempt, so a framework need not have made it yet. */
    public List<HandlerMethod> handle(Class<?> type, Supplier<?> instance) {
        return workers.add(type, instance);
    }

    @Override
    public final Sluice middleware(Middleware middleware) {
        workers.add(middleware);
        return this;
    }

    @Override
    public Sluice start() {
        workers.start();
        return this;
    }

    /** Drains the handlers. It still enqueues, and can be started again. */
    public void stop() {
        long deadline = System.nanoTime() + options.drain().toNanos();
        if (workers.areRunning()) {
            // They may wait for room that only these workers make.
            flush(options.drain().dividedBy(2));
        }
        stopWithin(Duration.ofNanos(deadline - System.nanoTime()));
    }

    @Override
    public void close() {
        stop();
        async.close();
        flush(LAST_SUBMITS);
        committed.close();
    }

    /** False for what only a restart mends. */
    public boolean isAlive() {
        return workers.areHealthy();
    }

    /** Whether it takes new jobs, as far as this process knows. */
    public boolean isReady() {
        return true;
    }

    protected final String enqueue(NewJob job, @Nullable Transaction open) {
        return store(submission(job), open);
    }

    /** Runs one job that is due, and waits for its end. Says whether there was one. */
    protected final boolean runNext() throws InterruptedException {
        return workers.runNext();
    }

    /** Submits the jobs of committed transactions that still wait. */
    protected final void flush(Duration patience) {
        committed.flush(patience);
    }

    protected final void stopWithin(Duration grace) {
        workers.stop(grace);
    }

    protected final boolean isRunning() {
        return workers.areRunning();
    }

    protected final <T> T read(byte[] json, Class<T> type) {
        return Json.read(client.mapper(), Json.parse(json), type, "the input");
    }

    protected final Set<String> handledTypes() {
        return workers.types();
    }

    /** Whether a job that has no handler here may find one in another process. */
    protected boolean isShared() {
        return true;
    }

    private Submission submission(NewJob job) {
        Map<String, String> headers = new HashMap<>(trace.get());
        headers.keySet().retainAll(Set.of("traceparent", "tracestate"));
        return new Submission(job, Json.write(client.mapper(), job), headers);
    }

    private String store(Submission job, @Nullable Transaction open) {
        return declaring(job.job, () -> open == null ? job.submit(client) : storeIn(open, job));
    }

    private String storeIn(Transaction open, Submission job) {
        try {
            String joined = open.join(job.json, job.trace);
            return joined != null ? joined : committed.submitAfter(open, job);
        } catch (SQLException failure) {
            throw SluiceException.unanswered(
                    "the job could not be written in the transaction: " + failure.getMessage(), failure);
        }
    }

    /** Sluice refuses a type that nobody has declared, which catches typos. A class or a handler shows that it is none. */
    private <T> T declaring(NewJob job, Supplier<T> call) {
        try {
            return call.get();
        } catch (SluiceException refused) {
            Object input = job.input();
            JobType marked = input == null ? null : input.getClass().getAnnotation(JobType.class);
            boolean handled = workers.types().contains(job.type());
            if (refused.status() != 400
                    || !(handled || (marked != null && marked.value().equals(job.type())))) {
                throw refused;
            }
            if (!handled && !isShared() && input != null) {
                throw refused.because("No @Handles method takes a "
                        + input.getClass().getName() + ", and no other process can run this store's jobs");
            }
            try {
                workers.declare(job.type());
            } catch (SluiceException notAllowed) {
                throw refused;
            }
            return call.get();
        }
    }
}
