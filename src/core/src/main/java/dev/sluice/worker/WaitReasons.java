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
import dev.sluice.job.Limits;
import dev.sluice.job.MessageJobs;
import dev.sluice.job.QueueScope;
import dev.sluice.job.Refusal;
import dev.sluice.job.State;
import dev.sluice.job.Upstream;
import dev.sluice.service.Queues;
import dev.sluice.service.Reader;
import dev.sluice.store.Asked;
import dev.sluice.store.Backlog;
import dev.sluice.store.EdgeTable;
import dev.sluice.store.StoredKey;
import dev.sluice.store.StoredQueue;
import dev.sluice.store.Tables;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
        /** None serves its type in its queue. */
        NO_WORKER,
        WORKERS_BUSY,
        /** Those that serve it hold no job and have not asked for this one, or have stopped calling. */
        WORKERS_SILENT,
        /** Nothing holds it but the jobs ahead of it, and room in a lane. */
        TURN
    }

    /**
     * Why one job waits.
     *
     * @param until when the reason ends by itself
     * @param holder the job that holds it, if that still exists and the caller may see it
     * @param jobs how many steps it waits for, or how many queued jobs share the rate
     */
    public record Wait(
            Reason reason,
            @Nullable Instant until,
            @Nullable Holder holder,
            long jobs,
            @Nullable Crew crew) {
        static Wait of(Reason reason, @Nullable Instant until) {
            return new Wait(reason, until, null, 0, null);
        }

        static Wait behind(Reason reason, Optional<Job> holder, long jobs, QueueScope scope) {
            Holder shown = holder.filter(job -> scope.allows(job.spec().queue()))
                    .map(job -> new Holder(job.id(), job.spec().options().name(), job.state()))
                    .orElse(null);
            return new Wait(reason, null, shown, jobs, null);
        }

        /** The next start is this job's only if no other is queued. */
        static Wait forRate(Reason reason, Gate gate, long queued) {
            return new Wait(reason, queued > 1 ? null : gate.until(), null, queued, null);
        }
    }

    /** A job that another waits for, with its name in its workflow. */
    public record Holder(String id, @Nullable String name, State state) {}

    /** The most earlier steps that one call looks through, for all its jobs together. */
    private static final int STEPS_SEARCHED = Limits.BATCH_JOBS;

    private final Reader reader;
    private final Environment environment;

    public WaitReasons(Reader reader, Environment environment) {
        this.reader = reader;
        this.environment = environment;
    }

    /** By id, for those of the jobs that wait. */
    public CompletableFuture<Map<String, Wait>> of(Caller caller, Collection<String> ids, QueueScope scope) {
        return reader.read(caller, tables -> {
            Map<String, Wait> waits = new HashMap<>();
            Crew.Roster roster = new Crew.Roster(tables);
            tables.jobs().scan(ids.stream().map(Ids::seq)).forEach(job -> {
                if (job.state() == State.BLOCKED) {
                    waits.put(job.id(), ofBlocked(tables, job, STEPS_SEARCHED / ids.size(), scope));
                } else if (job.state() == State.SCHEDULED) {
                    waits.put(job.id(), Wait.of(job.error() == null ? Reason.TIME : Reason.RETRY, job.runAt()));
                } else if (job.state() == State.QUEUED) {
                    waits.put(job.id(), ofQueued(tables, job, roster, scope));
                }
            });
            return waits;
        });
    }

    private static Wait ofBlocked(Tables tables, Job job, int stepsSearched, QueueScope scope) {
        Upstream upstream = job.upstream();
        if (upstream == null) {
            Optional<Job> running =
                    tables
                            .backlog()
                            .named(Backlog.Unique.of(job.spec()).stream().toList())
                            .await()
                            .stream()
                            .filter(named -> named.state() == State.RUNNING)
                            .findFirst();
            return Wait.behind(Reason.UNIQUE, running, 1, scope);
        }
        Optional<Job> unfinished = tables.jobs()
                .scan(tables.edges().of(job.seq(), 0, stepsSearched).stream().map(EdgeTable.Edge::after))
                .filter(step -> !step.state().isFinal())
                .findFirst();
        return Wait.behind(Reason.STEPS, unfinished, upstream.unfinished(), scope);
    }

    private Wait ofQueued(Tables tables, Job job, Crew.Roster roster, QueueScope scope) {
        JobSpec spec = job.spec();
        StoredKey.Id id = StoredKey.Id.of(spec);
        Asked<Map<String, Map<String, Counts>>> counts = tables.counts().find(List.of(spec.queue()));
        Asked<Map<StoredKey.Id, StoredKey>> keys = tables.keys().find(List.of(id));
        StoredQueue row = Queues.row(tables, spec.queue(), Refusal.Reason.NOT_FOUND);
        StoredKey key = keys.await().getOrDefault(id, StoredKey.idle(id));
        KeyRules rules = new KeyRules(row.settings(environment.defaults()), id.key(), key.control());
        Counts inQueue =
                Counts.sum(counts.await().getOrDefault(spec.queue(), Map.of()).values());
        Gate queueGate = Gate.ofQueue(rules.queue(), inQueue.running(), row.nextStartNanos(), tables.now());
        Gate keyGate = row.options().isFifo() && MessageJobs.wasReceived(job)
                ? rules.gateOfReturns(key.counts().running(), tables.now())
                : rules.gate(key.counts().running(), tables.now());
        if (queueGate.hold() == Hold.DAMAGED) {
            return Wait.of(Reason.QUEUE_DAMAGED, null);
        } else if (queueGate.hold() == Hold.PAUSED) {
            return Wait.of(Reason.QUEUE_PAUSED, null);
        } else if (keyGate.hold() == Hold.FAILED_JOB) {
            Optional<Job> failed =
                    Optional.ofNullable(key.control().failedJob()).flatMap(tables.jobs()::byId);
            return Wait.behind(Reason.KEY_FAILED, failed, 1, scope);
        } else if (keyGate.hold() == Hold.RATE) {
            return Wait.forRate(Reason.KEY_RATE, keyGate, key.counts().queued());
        } else if (keyGate.hold() != null) {
            return Wait.of(ofKey(keyGate.hold()), keyGate.until());
        }
        Job ahead = rules.isOrdered() ? firstAhead(tables, job) : null;
        if (ahead != null) {
            return ahead.state() == State.SUSPENDED
                    ? Wait.behind(Reason.KEY_SUSPENDED, Optional.of(ahead), 1, scope)
                    : Wait.of(Reason.KEY_ORDER, null);
        }
        boolean builtIn = environment.isBuiltIn(spec.type());
        Crew crew = builtIn ? null : roster.of(spec.type(), spec.queue()).orElse(null);
        if (!builtIn && crew == null) {
            return Wait.of(Reason.NO_WORKER, null);
        } else if (queueGate.hold() == Hold.RATE) {
            return Wait.forRate(Reason.QUEUE_RATE, queueGate, inQueue.queued());
        } else if (!queueGate.isOpen()) {
            return Wait.of(Reason.QUEUE_CONCURRENCY, null);
        }
        return crew == null
                ? Wait.of(Reason.TURN, null)
                : new Wait(
                        crew.isBusy(tables.now()) ? Reason.WORKERS_BUSY : Reason.WORKERS_SILENT, null, null, 0, crew);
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
