package dev.sluice.worker;

import dev.sluice.engine.Caller;
import dev.sluice.engine.rule.Gate;
import dev.sluice.engine.rule.Gate.Hold;
import dev.sluice.engine.rule.KeyRules;
import dev.sluice.engine.state.Environment;
import dev.sluice.job.Counts;
import dev.sluice.job.Ids;
import dev.sluice.job.Job;
import dev.sluice.job.JobSpec;
import dev.sluice.job.MessageJobs;
import dev.sluice.job.Refusal;
import dev.sluice.job.State;
import dev.sluice.service.Queues;
import dev.sluice.service.Reader;
import dev.sluice.store.Asked;
import dev.sluice.store.Backlog;
import dev.sluice.store.StoredKey;
import dev.sluice.store.StoredQueue;
import dev.sluice.store.Tables;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Why jobs wait. It asks the rules that a claim asks, so the two cannot disagree. */
public final class WaitReasons {

    public enum Reason {
        /** The steps that it comes after. */
        STEPS,
        /** The running job that has its unique name. */
        UNIQUE,
        TIME,
        RETRY,
        QUEUE_DAMAGED,
        QUEUE_PAUSED,
        QUEUE_CONCURRENCY,
        QUEUE_RATE,
        KEY_DAMAGED,
        KEY_PAUSED,
        /** A job of its key has failed, under strict order. */
        KEY_FAILED,
        KEY_BREAKER,
        KEY_ORDER,
        /** The job that is first in its key's order is suspended, perhaps for days. */
        KEY_SUSPENDED,
        KEY_CONCURRENCY,
        KEY_RATE,
        NO_WORKER,
        /** Nothing holds it but the jobs ahead of it, and room in a lane or a worker. */
        TURN
    }

    /**
     * Why one job waits.
     *
     * @param until when the reason ends by itself
     * @param job the one that holds it, for {@link Reason#KEY_FAILED} and {@link Reason#KEY_SUSPENDED}
     */
    public record Wait(
            Reason reason,
            @Nullable Instant until,
            @Nullable String job) {}

    private final Reader reader;
    private final Environment environment;

    public WaitReasons(Reader reader, Environment environment) {
        this.reader = reader;
        this.environment = environment;
    }

    /** By id, for those of the jobs that wait. */
    public CompletableFuture<Map<String, Wait>> of(Caller caller, Collection<String> ids) {
        return reader.read(caller, tables -> {
            Map<String, Wait> waits = new HashMap<>();
            Workers.Serving serving = new Workers.Serving(tables);
            tables.jobs().scan(ids.stream().map(Ids::seq)).forEach(job -> {
                if (job.state() == State.BLOCKED) {
                    waits.put(job.id(), new Wait(job.upstream() == null ? Reason.UNIQUE : Reason.STEPS, null, null));
                } else if (job.state() == State.SCHEDULED) {
                    waits.put(job.id(), new Wait(job.error() == null ? Reason.TIME : Reason.RETRY, job.runAt(), null));
                } else if (job.state() == State.QUEUED) {
                    waits.put(job.id(), ofQueued(tables, job, serving));
                }
            });
            return waits;
        });
    }

    private Wait ofQueued(Tables tables, Job job, Workers.Serving serving) {
        JobSpec spec = job.spec();
        StoredKey.Id id = StoredKey.Id.of(spec);
        Asked<Map<String, Map<String, Counts>>> counts = tables.counts().find(List.of(spec.queue()));
        Asked<Map<StoredKey.Id, StoredKey>> keys = tables.keys().find(List.of(id));
        StoredQueue row = Queues.row(tables, spec.queue(), Refusal.Reason.NOT_FOUND);
        StoredKey key = keys.await().getOrDefault(id, StoredKey.idle(id));
        KeyRules rules = new KeyRules(row.settings(environment.defaults()), id.key(), key.control());
        long running = Counts.sum(
                        counts.await().getOrDefault(spec.queue(), Map.of()).values())
                .running();
        Gate queueGate = Gate.ofQueue(rules.queue(), running, row.nextStartNanos(), tables.now());
        Gate keyGate = row.options().isFifo() && MessageJobs.wasReceived(job)
                ? rules.gateOfReturns(key.counts().running(), tables.now())
                : rules.gate(key.counts().running(), tables.now());
        if (queueGate.hold() == Hold.DAMAGED) {
            return new Wait(Reason.QUEUE_DAMAGED, null, null);
        } else if (queueGate.hold() == Hold.PAUSED) {
            return new Wait(Reason.QUEUE_PAUSED, null, null);
        } else if (keyGate.hold() != null) {
            return new Wait(
                    ofKey(keyGate.hold()),
                    keyGate.until(),
                    keyGate.hold() == Hold.FAILED_JOB ? key.control().failedJob() : null);
        }
        Job ahead = rules.isOrdered() ? firstAhead(tables, job) : null;
        if (ahead != null) {
            return ahead.state() == State.SUSPENDED
                    ? new Wait(Reason.KEY_SUSPENDED, null, ahead.id())
                    : new Wait(Reason.KEY_ORDER, null, null);
        } else if (!environment.isBuiltIn(spec.type()) && !serving.serves(spec.type(), spec.queue())) {
            return new Wait(Reason.NO_WORKER, null, null);
        }
        return new Wait(
                queueGate.isOpen()
                        ? Reason.TURN
                        : queueGate.hold() == Hold.RATE ? Reason.QUEUE_RATE : Reason.QUEUE_CONCURRENCY,
                queueGate.until(),
                null);
    }

    private static @Nullable Job firstAhead(Tables tables, Job job) {
        return Stream.of(State.QUEUED, State.SCHEDULED, State.RUNNING, State.SUSPENDED)
                .flatMap(state -> tables
                        .backlog()
                        .oldest(Map.of(StoredKey.Id.of(job.spec()), new Backlog.Slice<>(0L, 1)), state)
                        .await()
                        .stream())
                .filter(first -> first.seq() < job.seq())
                .min(Comparator.comparingLong(Job::seq))
                .orElse(null);
    }

    private static Reason ofKey(Hold hold) {
        return switch (hold) {
            case DAMAGED -> Reason.KEY_DAMAGED;
            case PAUSED -> Reason.KEY_PAUSED;
            case FAILED_JOB -> Reason.KEY_FAILED;
            case BREAKER -> Reason.KEY_BREAKER;
            case ORDER -> Reason.KEY_ORDER;
            case CONCURRENCY -> Reason.KEY_CONCURRENCY;
            case RATE -> Reason.KEY_RATE;
        };
    }
}
