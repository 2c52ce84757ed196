package dev.sluice.embedded;

import dev.sluice.client.JobType;
import dev.sluice.client.Sluice;
import dev.sluice.client.StoredJob;
import dev.sluice.core.Core;
import dev.sluice.engine.Caller;
import dev.sluice.engine.command.FindWork;
import dev.sluice.engine.command.JobAction;
import dev.sluice.engine.command.ProcessDue;
import dev.sluice.job.Job;
import dev.sluice.job.QueueScope;
import dev.sluice.schedule.Firings;
import dev.sluice.store.JobFilter;
import dev.sluice.store.StoredSchedule;
import dev.sluice.store.Tables;
import dev.sluice.store.memory.MemoryStore;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;

/**
 * The real engine in memory, for a test. Its clock stands still, and no handler runs, until the test says so. Then they run one
 * at a time, on a thread of their own.
 */
public final class TestSluice extends Embedded {
    /** So that jobs which keep making others fail their test. */
    private static final int MOST_ATTEMPTS_AT_ONE_TIME = 100_000;

    private final AtomicReference<Instant> clock;
    private final Firings firings;

    private TestSluice(SluiceBuilder builder, Core core, AtomicReference<Instant> clock) {
        super(builder, new EngineTransport(core), core, null);
        this.clock = clock;
        firings = new Firings(core.reader, core.engine, core.submissions, core.store);
    }

    /** With these objects' handlers. In a framework, set {@code sluice.store=test} and inject it. */
    public static TestSluice with(Object... handlers) {
        TestSluice sluice = of(new SluiceBuilder(Settings.of(Map.of())));
        Stream.of(handlers).forEach(sluice::handle);
        return sluice;
    }

    static TestSluice of(SluiceBuilder builder) {
        Instant began = Instant.now().truncatedTo(ChronoUnit.MILLIS);
        AtomicReference<Instant> clock = new AtomicReference<>(began);
        Core core = builder.core(
                new MemoryStore(builder.settings.memoryBytes(), clock::get),
                builder.settings.engine(),
                () -> System.nanoTime() + Duration.between(began, clock.get()).toNanos());
        return new TestSluice(builder, core, clock);
    }

    public Instant now() {
        return Objects.requireNonNull(clock.get());
    }

    /** The inputs of all the jobs of this class's type, oldest first, whether or not they have run. */
    public <T> List<T> enqueued(Class<T> type) {
        return core()
                .store
                .read(tables -> all(tables, type)
                        .map(job -> tables.payloads().get(job.seq()).orElseThrow())
                        .toList())
                .stream()
                .map(payload -> read(payload.input().bytes(), type))
                .toList();
    }

    /** Those jobs as they stand, with their states, results and errors. */
    public List<StoredJob> jobs(Class<?> type) {
        return core().store.read(tables -> all(tables, type).map(Job::id).toList()).stream()
                .map(client()::get)
                .toList();
    }

    /** Runs every job that is due, and those that this makes due. Gives the number of attempts. */
    public int runDue() {
        try {
            for (int attempts = 0; attempts < MOST_ATTEMPTS_AT_ONE_TIME; attempts++) {
                wakeWhatIsDue();
                if (!runNext()) {
                    return attempts;
                }
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("interrupted while a job ran", interrupted);
        }
        throw new AssertionError("jobs are still due after " + MOST_ATTEMPTS_AT_ONE_TIME + " attempts");
    }

    /** Moves the clock, and stops on the way to run each job, retry and firing at its time. Gives the number of attempts. */
    public int advance(Duration time) {
        if (time.isNegative()) {
            throw new IllegalArgumentException("the clock only goes forward, not by " + time);
        }
        Instant end = now().plus(time).truncatedTo(ChronoUnit.MILLIS);
        int attempts = runDue();
        for (int idleStops = 0; now().isBefore(end); ) {
            clock.set(nextStop(end, idleStops));
            int more = runDue();
            attempts += more;
            idleStops = more == 0 ? idleStops + 1 : 0;
        }
        return attempts;
    }

    /** Forgets every job, for tests that share an application. Queues, schedules and the clock stay. */
    public void clear() {
        core().bulk.run(Caller.OWN, JobAction.CANCEL, JobFilter.ALL).join();
        core().bulk.run(Caller.OWN, JobAction.DELETE, JobFilter.ALL).join();
    }

    @Override
    public Sluice start() {
        return this;
    }

    /** A test may only want to see what was enqueued. */
    @Override
    protected boolean isShared() {
        return true;
    }

    private void wakeWhatIsDue() {
        firings.round(() -> {}).join();
        do {
            core().engine
                    .submit(new ProcessDue(() -> ChronoUnit.YEARS.getDuration()))
                    .join();
        } while (nextWake().filter(time -> !time.isAfter(now())).isPresent());
        core().engine.submit(new FindWork()).join();
    }

    private Instant nextStop(Instant end, int idleStops) {
        Stream<Instant> firing = core().store.read(tables -> tables.schedules().all()).values().stream()
                .map(StoredSchedule::nextRunAt)
                .flatMap(Stream::ofNullable);
        // The store does not say when a queue's rate lets the next job start, nor whether it is the rate that holds it.
        Stream<Instant> paced = core().queues.all(Caller.OWN, QueueScope.ALL).join().stream()
                .filter(queue -> queue.counts().queued() > 0)
                .flatMap(queue -> Stream.ofNullable(queue.rate()))
                .map(rate -> now().plusMillis((long) Math.ceil(1000 / rate.doubleValue())
                        << Math.min(Math.max(idleStops - 1, 0), 20)));
        return Stream.of(Stream.of(end), nextWake().stream(), firing, paced)
                .flatMap(times -> times)
                .filter(now()::isBefore)
                .min(Comparator.naturalOrder())
                .orElse(end);
    }

    private Optional<Instant> nextWake() {
        return core().store.read(tables -> tables.backlog().nextWake().await());
    }

    private static Stream<Job> all(Tables tables, Class<?> input) {
        JobType type = input.getAnnotation(JobType.class);
        if (type == null) {
            throw new IllegalArgumentException(input.getName() + " lacks @JobType");
        }
        JobFilter filter = new JobFilter(null, null, type.value(), null, null);
        return tables.jobs()
                .scan(tables.jobs().newest(filter, Long.MAX_VALUE, Integer.MAX_VALUE).stream()
                        .sorted());
    }
}
