package dev.sluice.core;

import dev.sluice.engine.Engine;
import dev.sluice.engine.EngineThread;
import dev.sluice.engine.claim.Claimant;
import dev.sluice.engine.command.FindWork;
import dev.sluice.engine.state.Environment;
import dev.sluice.job.QueueLimits;
import dev.sluice.message.Messages;
import dev.sluice.outbox.InvalidRows;
import dev.sluice.outbox.Relay;
import dev.sluice.schedule.ClockSetbacks;
import dev.sluice.schedule.Firings;
import dev.sluice.schedule.Schedules;
import dev.sluice.service.Batches;
import dev.sluice.service.BulkActions;
import dev.sluice.service.Chore;
import dev.sluice.service.DurableFunctions;
import dev.sluice.service.Followers;
import dev.sluice.service.FullPlaces;
import dev.sluice.service.Jobs;
import dev.sluice.service.Keys;
import dev.sluice.service.Observers;
import dev.sluice.service.QueueObserver;
import dev.sluice.service.Queues;
import dev.sluice.service.Reader;
import dev.sluice.service.ReplicaLease;
import dev.sluice.service.Retention;
import dev.sluice.service.Stats;
import dev.sluice.service.Surroundings;
import dev.sluice.service.Tracing;
import dev.sluice.service.TroubledJobs;
import dev.sluice.service.TroubledKeys;
import dev.sluice.service.Upkeep;
import dev.sluice.service.Watchers;
import dev.sluice.service.request.BuiltInType;
import dev.sluice.service.request.BuiltInTypes;
import dev.sluice.service.request.CallbackJobs;
import dev.sluice.service.request.Submissions;
import dev.sluice.store.JobStore;
import dev.sluice.worker.Claims;
import dev.sluice.worker.Types;
import dev.sluice.worker.WaitReasons;
import dev.sluice.worker.Workers;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

/**
 * The queue over one store, with no framework around it. A host {@linkplain #open opens} it, declares what it needs,
 * {@linkplain #start starts} it, and calls its services. It runs no job itself: a {@link Claimant} does.
 */
public final class Core {
    private static final Duration LAST_COMMIT = Duration.ofMillis(200);

    /**
     * What an operator sets.
     *
     * @param queue the limits of a queue that was given none
     * @param lease how long this replica's claims outlast it
     * @param outbox whether to poll the store's outbox often, for writers that do not wake the relay
     */
    public record Options(
            QueueLimits queue,
            Engine.Bounds producers,
            Duration keepSucceeded,
            Duration keepFailed,
            Duration lease,
            boolean outbox) {}

    public final JobStore store;
    public final Environment environment;
    public final Engine engine;
    public final Reader reader;
    public final ReplicaLease lease;
    public final Tracing tracing;
    public final Observers observers;

    public final Submissions submissions;
    public final Jobs jobs;
    public final DurableFunctions functions;
    public final Followers followers;
    public final Stats stats;
    public final Batches batches;
    public final BulkActions bulk;
    public final Queues queues;
    public final Keys keys;
    public final Schedules schedules;
    public final Types types;
    public final Claims claims;
    public final Workers workers;
    public final Messages messages;
    public final WaitReasons waitReasons;
    public final Surroundings surroundings;
    public final FullPlaces fullPlaces;
    public final TroubledJobs troubledJobs;
    public final TroubledKeys troubledKeys;
    public final InvalidRows invalidRows;
    public final Relay relay;

    private final Options options;
    private final EngineThread engineThread;

    private final Watchers watchers;
    private final Upkeep upkeep = new Upkeep();

    /** It closes the store when it is closed. */
    public Core(
            JobStore store,
            Options options,
            List<? extends BuiltInType> handlers,
            Tracing tracing,
            List<QueueObserver> observing) {
        this(store, options, handlers, tracing, observing, System::nanoTime);
    }

    /** @param nanos the clock of the engine's timers, for a test that moves the store's */
    public Core(
            JobStore store,
            Options options,
            List<? extends BuiltInType> handlers,
            Tracing tracing,
            List<QueueObserver> observing,
            LongSupplier nanos) {
        this.store = store;
        this.options = options;
        this.tracing = tracing;
        BuiltInTypes builtIn = new BuiltInTypes(handlers);
        // Seeded here, at run time: a static seed would be the same in every process of a native image.
        SecureRandom secrets = new SecureRandom();
        environment = new Environment(
                UUID.randomUUID().toString(),
                options.queue(),
                builtIn.names(),
                new CallbackJobs(builtIn),
                new SplittableRandom(secrets.nextLong()),
                secrets,
                new AtomicLong());
        engine = new Engine(store, environment, options.producers(), nanos);
        engineThread = new EngineThread(engine);
        reader = new Reader(store, engine);

        lease = new ReplicaLease(store, engine, environment.replica(), options.lease());
        watchers = new Watchers(reader);
        observers = new Observers(observing);
        fullPlaces = new FullPlaces(reader, environment);
        List.of(observers, tracing, fullPlaces, watchers).forEach(engine::listen);

        submissions = new Submissions(builtIn);
        jobs = new Jobs(reader, engine, watchers, builtIn, submissions, tracing);
        functions = new DurableFunctions(reader, engine);
        followers = new Followers(reader);
        stats = new Stats(reader, engine);
        bulk = new BulkActions(reader, engine, jobs);
        batches = new Batches(reader, engine, watchers, bulk, tracing);
        queues = new Queues(reader, engine, bulk, environment);
        keys = new Keys(reader, engine, environment);
        schedules = new Schedules(reader, engine, submissions);
        types = new Types(reader, engine, builtIn, store);
        workers = new Workers(reader, engine, environment);
        claims = new Claims(engine, reader, watchers, submissions, types, workers, tracing, store);
        messages = new Messages(reader, engine);
        surroundings = new Surroundings(reader);
        waitReasons = new WaitReasons(reader, environment);
        troubledJobs = new TroubledJobs(reader);
        troubledKeys = new TroubledKeys(reader, environment);
        invalidRows = new InvalidRows(store);
        relay = new Relay(store, engine, submissions, invalidRows, environment, options.outbox());
    }

    /** From now on its services answer. It blocks for the first commit. */
    public void open() {
        lease.start();
        engineThread.start();
        engine.submit(new FindWork()).exceptionally(outage -> false).join();
    }

    /** Begins what it does by itself, once the queues and types that this may need are in place. */
    public void start(List<Chore> hostsChores) {
        store.replicas().ifPresent(replicas -> {
            replicas.listen(engine::hear, relay::wake);
            relay.start();
        });
        Stream<Chore> own = Stream.of(
                new Firings(reader, engine, submissions, store),
                new Retention(reader, engine, options.keepSucceeded(), options.keepFailed()),
                new ClockSetbacks(reader, engine),
                stats,
                types,
                workers);
        upkeep.start(Stream.concat(own, hostsChores.stream()).toList());
    }

    /** Accepts no more jobs, and answers every caller that waits. Outcomes are still taken. */
    public void drain() {
        engine.drain();
        watchers.close();
        followers.close();
    }

    public void close() throws InterruptedException {
        upkeep.stop();
        lease.stop();
        if (engineThread.stop(LAST_COMMIT)) {
            store.close();
        }
    }

    /** False for what only a restart mends. */
    public boolean isHealthy() {
        return engineThread.isHealthy() && upkeep.isHealthy();
    }

    /** Whether the store takes new jobs, and the core's own work. */
    public boolean isServed() {
        return engine.isStoreUp() && !store.isFull() && engine.isServed() && upkeep.isServed();
    }
}
