package dev.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.engine.claim.Claimant;
import dev.sluice.engine.claim.Claimed;
import dev.sluice.engine.command.ClaimState;
import dev.sluice.engine.command.Command;
import dev.sluice.engine.command.Settle;
import dev.sluice.engine.state.Environment;
import dev.sluice.job.Batch;
import dev.sluice.job.Callback;
import dev.sluice.job.Job;
import dev.sluice.job.Lease;
import dev.sluice.job.Limits;
import dev.sluice.job.Names;
import dev.sluice.job.NewJob;
import dev.sluice.job.Outcome;
import dev.sluice.job.QueueLimits;
import dev.sluice.job.QueueScope;
import dev.sluice.job.Times;
import dev.sluice.store.JobStore;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;

/** An engine that is stepped by hand, with one lane whose attempts end when the test says so. */
public final class Replica implements Claimant {
    /** Begins the mark of a callback's job, before the id of what has ended. */
    public static final String CALLBACK = "callback of ";

    public static final QueueLimits DEFAULTS =
            new QueueLimits(1_000_000, QueueLimits.WhenFull.REJECT, Duration.ZERO, 1000, 1000, null, null);

    private static final int MOST_STEPS = 500;

    public final String name;
    public final Engine engine;

    /** What the lane has been given and has not ended. */
    public final List<Claimed> running = new ArrayList<>();

    private final TestClock clock;
    private int free;

    public Replica(String name, JobStore store, TestClock clock, int slots) {
        this.name = name;
        this.clock = clock;
        free = slots;
        var random = new SplittableRandom(name.hashCode());
        var environment = new Environment(
                name, DEFAULTS, List.of(Draft.BUILT_IN), new Callbacks(), random, random.split(), new AtomicLong());
        engine = new Engine(store, environment, new Engine.Bounds(4, Limits.MIB), clock::nanos);
        engine.serve(this);
    }

    /** Steps until the engine would sleep. */
    public void settle() {
        for (int steps = 0; engine.step() == 0; steps++) {
            if (steps > MOST_STEPS) {
                throw new AssertionError("the engine spins");
            }
        }
    }

    /** Lets time pass, in the short stretches in which a live engine sees it. */
    public void runFor(Duration time) {
        for (long millis = 0; millis < time.toMillis(); millis += 250) {
            settle();
            clock.pass(Duration.ofMillis(250));
        }
        settle();
    }

    public <T> T run(Command<T> command) {
        CompletableFuture<T> answer = engine.submit(command);
        settle();
        assertThat(answer).isDone();
        return answer.join();
    }

    /** Frees the slot of an attempt, and gives its job. */
    public Job release(int attempt) {
        free++;
        return running.remove(attempt).job();
    }

    /** Ends the lane's oldest attempt. */
    public CompletableFuture<ClaimState> finish(Outcome outcome) {
        return engine.insist(Settle.of(release(0), outcome));
    }

    @Override
    public Set<String> types() {
        return Set.of(Draft.BUILT_IN);
    }

    @Override
    public int room() {
        return free;
    }

    @Override
    public long spareBytes() {
        return Limits.MIB;
    }

    @Override
    public boolean reserve(long bytes) {
        free--;
        return true;
    }

    @Override
    public void unreserve(int jobs) {
        free += jobs;
    }

    @Override
    public Lease leaseOf(Job job, Instant now) {
        return null;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public QueueScope queues() {
        return QueueScope.ALL;
    }

    @Override
    public Duration patience() {
        return Times.LONGEST;
    }

    @Override
    public boolean receive(List<Claimed> jobs) {
        return running.addAll(jobs);
    }

    private static final class Callbacks implements Environment.Callbacks {
        @Override
        public NewJob of(Callback callback, Job ended) {
            return to(callback, ended.id(), ended.spec().queue());
        }

        @Override
        public NewJob of(Callback callback, Batch ended, String queue, Job last) {
            return to(callback, ended.id(), queue);
        }

        private static NewJob to(Callback callback, String ended, String queue) {
            return Draft.job(CALLBACK + ended)
                    .queue(queue)
                    .key(Names.key("its host", callback.text()))
                    .build();
        }
    }
}
