package dev.sluice.message;

import dev.sluice.engine.Caller;
import dev.sluice.engine.Engine;
import dev.sluice.job.MessageJobs;
import dev.sluice.job.MessageProfile;
import dev.sluice.job.Refusal;
import dev.sluice.job.State;
import dev.sluice.message.AdvanceRedrive.Step;
import dev.sluice.service.Futures;
import dev.sluice.service.Reader;
import dev.sluice.store.JobFilter;
import dev.sluice.store.StoredQueue;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jboss.logging.Logger;

/** The work on a queue's messages that takes many commits. It goes in steps, so that other work goes on. */
public final class Messages {
    /** The way to walk a queue's messages. Queued twice, since one in flight may come back meanwhile. */
    public static final List<State> STATES = List.of(State.SCHEDULED, State.QUEUED, State.RUNNING, State.QUEUED);

    private static final Logger LOG = Logger.getLogger(Messages.class);
    private static final int SLICE = 500;
    private static final long PAUSE_MILLIS = 100;

    private final Set<String> driven = ConcurrentHashMap.newKeySet();
    private final Reader reader;
    private final Engine engine;

    public Messages(Reader reader, Engine engine) {
        this.reader = reader;
        this.engine = engine;
    }

    /** Brings the queue's lifetime to the messages that are stored. It goes on to the end if its caller leaves. */
    public CompletableFuture<Void> applyLifetime(Caller caller, String queue) {
        Caller staying = caller.staying();
        return Futures.forEach(STATES, state -> {
            JobFilter filter = new JobFilter(queue, state, MessageJobs.TYPE, null, null);
            AtomicLong before = new AtomicLong(Long.MAX_VALUE);
            return Futures.repeat(() -> reader.read(
                            staying, tables -> tables.jobs().newest(filter, before.get(), SLICE))
                    .thenCompose(slice -> slice.isEmpty()
                            ? CompletableFuture.completedFuture(false)
                            : engine.run(staying, new ApplyLifetime(queue, slice))
                                    .thenApply(done -> {
                                        before.set(slice.get(done - 1));
                                        return true;
                                    })));
        });
    }

    /** Goes on until the queue's redrive is over, or the store is out of reach. Several replicas may drive the same one. */
    @SuppressWarnings("FutureReturnValueIgnored") // A fault is logged.
    public void redrive(String queue) {
        if (driven.add(queue)) {
            Futures.repeat(() -> engine.submit(new AdvanceRedrive(queue, MessageJobs.TYPE))
                            .thenCompose(step -> step == Step.WAITS
                                    ? new CompletableFuture<Boolean>()
                                            .completeOnTimeout(true, PAUSE_MILLIS, TimeUnit.MILLISECONDS)
                                    : CompletableFuture.completedFuture(step == Step.MOVED)))
                    .whenComplete((over, failure) -> {
                        driven.remove(queue);
                        if (failure != null && !(Futures.cause(failure) instanceof Refusal)) {
                            LOG.errorf(Futures.cause(failure), "The redrive of the queue %s has stalled", queue);
                        }
                    });
        }
    }

    /** Takes up every redrive that is running. */
    public CompletableFuture<Void> redriveAll() {
        return reader.read(Caller.OWN, tables -> tables.queues().all().values())
                .thenAccept(rows -> rows.stream().filter(Messages::isRedriven).forEach(row -> redrive(row.name())));
    }

    private static boolean isRedriven(StoredQueue row) {
        MessageProfile profile = row.options().profile();
        return profile != null && profile.runningRedrive().isPresent();
    }
}
