package dev.sluice.engine.simulation;

import dev.sluice.engine.Allowance;
import dev.sluice.engine.Draft;
import dev.sluice.engine.command.CancelBatch;
import dev.sluice.engine.command.ChangeJob;
import dev.sluice.engine.command.ChangeMany;
import dev.sluice.engine.command.Command;
import dev.sluice.engine.command.DeleteQueue;
import dev.sluice.engine.command.EditKey;
import dev.sluice.engine.command.EditQueue;
import dev.sluice.engine.command.IdempotencyKey;
import dev.sluice.engine.command.JobAction;
import dev.sluice.engine.command.PauseQueue;
import dev.sluice.engine.command.Submit;
import dev.sluice.engine.command.SubmitBatch;
import dev.sluice.engine.command.Sweep;
import dev.sluice.job.Callback;
import dev.sluice.job.Claim;
import dev.sluice.job.Job;
import dev.sluice.job.KeyLimits;
import dev.sluice.job.MessageJobs;
import dev.sluice.job.MessageProfile;
import dev.sluice.job.NewBatch;
import dev.sluice.job.NewJob;
import dev.sluice.job.QueueLimits;
import dev.sluice.job.QueueOptions;
import dev.sluice.job.QueueOptions.Breaker;
import dev.sluice.job.QueueOptions.Order;
import dev.sluice.job.QueueScope;
import dev.sluice.job.QueueSettings;
import dev.sluice.job.State;
import dev.sluice.job.Upstream.When;
import dev.sluice.message.Send;
import dev.sluice.schedule.ScheduleCommands;
import dev.sluice.store.Finished;
import dev.sluice.store.JobFilter;
import dev.sluice.store.StoredKey;
import dev.sluice.store.StoredSchedule;
import dev.sluice.worker.Poll;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Makes up what users send. The names are few and the limits tight, so that jobs get in each other's way. */
final class Workload {
    static final List<String> TYPES = List.of("resize", "encode");
    static final String SCHEDULE = "often";
    private static final String CALLBACK = "receiver";

    /** Every job that has been made up, by its mark. */
    final Map<String, NewJob> jobs = new HashMap<>();

    /** The mark of each spawned job's parent. */
    final Map<String, String> parents = new HashMap<>();

    /** What was spawned under each claim. */
    final Map<Claim, List<NewJob>> spawns = new HashMap<>();

    /** The firing that each job was made up for, by its mark. */
    final Map<String, ScheduleChecks.Firing> firings = new HashMap<>();

    final List<String> queues;
    final List<String> keys;
    private final Dice dice;
    private final int expiringOneIn;
    private final int uniqueOneIn;
    private int submits;

    Workload(Dice dice) {
        this.dice = dice;
        expiringOneIn = dice.among(List.of(2, 6, 50));
        uniqueOneIn = dice.among(List.of(1, 3, 50));
        queues = List.of("mail", "default", "video").subList(0, 1 + dice.below(3));
        keys = List.of("acme", "bolt", "cog").subList(0, 1 + dice.below(3));
    }

    Submit submit() {
        return new Submit(made(mayBeUnique(dice, draft(dice))), once());
    }

    /** A job for a worker, whose handler can be a durable function. */
    Submit function() {
        return new Submit(made(mayBeUnique(dice, draft(dice).type(dice.among(TYPES)))), once());
    }

    /** With the dice of its call, it is alike at each replay but for its mark. */
    NewJob child(Dice ofCall) {
        Draft draft = mayBeUnique(ofCall, draft(ofCall));
        return made(ofCall.oneIn(2) ? draft.type(ofCall.among(TYPES)) : draft);
    }

    SubmitBatch batch() {
        boolean workflow = !dice.oneIn(4);
        List<NewJob> members = new ArrayList<>();
        for (int size = 1 + dice.below(5); members.size() < size; ) {
            List<String> before = members.stream()
                    .filter(earlier -> dice.oneIn(2))
                    .map(earlier -> Draft.markOf(earlier.spec()))
                    .toList();
            When when = dice.oneIn(2) ? When.SUCCEEDED : dice.among(List.of(When.values()));
            members.add(made(workflow ? draft(dice).step(when, before) : mayBeUnique(dice, draft(dice))));
        }
        if (dice.oneIn(3)) {
            Collections.reverse(members);
        }
        return new SubmitBatch(new NewBatch(members, dice.sometimes(3, new Callback(CALLBACK))), once());
    }

    /** Some messages, of which those for a FIFO queue may be duplicates. */
    Send send(String queue, MessageProfile profile) {
        boolean fifo = profile != null && profile.ordered();
        String group = dice.among(keys);
        List<Submit> messages = new ArrayList<>();
        for (int size = 1 + dice.below(4); messages.size() < size; ) {
            Draft draft = Draft.job("message" + jobs.size())
                    .type(MessageJobs.TYPE)
                    .queue(queue)
                    .key(fifo || dice.oneIn(2) ? group : null)
                    .attempts(MessageJobs.POLICY.retry().attempts())
                    .delay(dice.oneIn(10) ? dice.millis(1000) : Duration.ZERO)
                    .expires(MessageProfile.lifetimeOf(profile));
            IdempotencyKey idempotency = new IdempotencyKey(queue + dice.below(5), "same", Duration.ofSeconds(2));
            messages.add(new Submit(made(draft), fifo ? dice.sometimes(3, idempotency) : null));
        }
        return new Send(queue, messages);
    }

    List<NewJob> spawn(Job parent) {
        List<NewJob> children = Stream.generate(() -> made(mayBeUnique(dice, draft(dice))))
                .limit(1L + dice.below(3))
                .toList();
        spawns.put(parent.claim(), children);
        children.forEach(child -> parents.put(Draft.markOf(child.spec()), Draft.markOf(parent.spec())));
        return children;
    }

    Command<?> fire(StoredSchedule seen) {
        boolean isBatch = dice.oneIn(2);
        boolean byHand = dice.oneIn(3);
        NewBatch work = isBatch ? batch().batch() : new NewBatch(List.of(submit().job()), null);
        var firing = new ScheduleChecks.Firing(jobs.size(), byHand ? null : seen.nextRunAt(), isBatch);
        work.jobs().forEach(job -> firings.put(Draft.markOf(job.spec()), firing));
        return ScheduleCommands.fire(seen, work, isBatch, byHand);
    }

    EditQueue settings(String queue) {
        var limits = new QueueLimits(
                dice.among(List.of(3, 8, 50, 50)),
                dice.among(List.of(QueueLimits.WhenFull.values())),
                dice.millis(3000),
                dice.among(List.of(1, 2, 9, 9)),
                dice.among(List.of(1, 2, 9)),
                dice.sometimes(5, 3),
                dice.sometimes(5, rate()));
        var options = new QueueOptions(
                dice.oneIn(3) ? Order.NONE : dice.among(List.of(Order.values())),
                dice.sometimes(5, rate()),
                dice.sometimes(3, new Breaker(1 + dice.below(2), dice.millis(3000))),
                null,
                null,
                null,
                dice.sometimes(4, 1 + dice.below(3)),
                null);
        var settings = new QueueSettings(limits, options, dice.oneIn(12));
        return new EditQueue(queue, true, old -> settings.with(old.options().profile()));
    }

    /** What an operator might do to the store as it stands. Some of it is bound to be refused. */
    Command<?> operation(Snapshot store) {
        String queue = dice.among(queues);
        List<Job> all = store.inOrder(job -> true);
        if (all.isEmpty() || dice.oneIn(3)) {
            return switch (dice.below(8)) {
                case 0, 1, 2 -> settings(queue);
                case 3 -> new PauseQueue(queue, dice.oneIn(2));
                case 4 -> new DeleteQueue(queue);
                default ->
                    new EditKey(
                            new StoredKey.Id(queue, dice.among(keys)),
                            dice.sometimes(2, keyLimits()),
                            dice.sometimes(2, dice.oneIn(2)));
            };
        }
        Job job = dice.among(all);
        List<Job> stopped = all.stream()
                .filter(any -> any.state() == State.FAILED || any.state() == State.CANCELLED)
                .toList();
        return switch (dice.below(10)) {
            case 0, 1 -> new ChangeJob(JobAction.CANCEL, job.id(), QueueScope.ALL);
            case 2 -> new ChangeJob(JobAction.RETRY, job.id(), QueueScope.ALL);
            case 3, 4, 5 ->
                new ChangeJob(JobAction.RETRY, (stopped.isEmpty() ? job : dice.among(stopped)).id(), QueueScope.ALL);
            case 6 -> new ChangeJob(JobAction.DELETE, job.id(), QueueScope.ALL);
            case 7 -> new CancelBatch(Objects.requireNonNullElse(job.batch(), job.id()));
            case 8 ->
                ChangeMany.of(
                        dice.among(List.of(JobAction.RETRY, JobAction.CANCEL, JobAction.DELETE)),
                        JobFilter.ALL,
                        all.stream().filter(any -> dice.oneIn(3)));
            default ->
                new Sweep(
                        all.stream()
                                .filter(old -> old.state().isFinal() && old.batch() == null && dice.oneIn(2))
                                .map(old -> new Finished(old.seq(), old.spec().queue(), old.finishedAt()))
                                .toList(),
                        new TreeMap<>(store.batches())
                                .values().stream()
                                        .filter(old -> old.isFinished() && dice.oneIn(2))
                                        .map(old -> new Finished(
                                                old.seq(), old.queues().get(0), old.finishedAt()))
                                        .toList());
        };
    }

    Poll poll(String worker) {
        boolean ahead = dice.oneIn(3);
        var request = new Poll.Request(
                worker,
                dice.oneIn(3) ? List.of(dice.among(TYPES)) : TYPES,
                QueueScope.of(dice.sometimes(4, List.of(dice.among(queues)))),
                1 + dice.below(4),
                Duration.ofSeconds(1L + dice.below(4)),
                ahead || dice.oneIn(3) ? Duration.ZERO : dice.millis(3000),
                dice.oneIn(4) ? 3 : 1);
        return new Poll(request, ahead ? Poll.Leases.AHEAD : Poll.Leases.RENEWED, Allowance.ANY);
    }

    private Draft draft(Dice dice) {
        Draft draft = Draft.job("job" + jobs.size())
                .queue(dice.oneIn(60) ? "nowhere" : dice.among(queues))
                .type(dice.oneIn(2) ? "http" : dice.among(TYPES))
                .key(dice.oneIn(4) ? null : dice.among(keys))
                .priority(dice.oneIn(3) ? dice.below(3) - 1 : 0)
                .attempts(dice.oneIn(8) ? 9 : 1 + dice.below(3))
                .delay(dice.oneIn(6) ? dice.millis(2000) : Duration.ZERO);
        draft = dice.oneIn(expiringOneIn) ? draft.expires(dice.millis(2000)) : draft;
        return dice.oneIn(8) ? draft.callback(CALLBACK) : draft;
    }

    private Draft mayBeUnique(Dice dice, Draft draft) {
        return dice.oneIn(uniqueOneIn) ? draft.unique("name" + dice.below(2), dice.oneIn(2)) : draft;
    }

    private NewJob made(Draft draft) {
        NewJob job = draft.build();
        jobs.put(Draft.markOf(job.spec()), job);
        return job;
    }

    private IdempotencyKey once() {
        return dice.oneIn(4) ? null : new IdempotencyKey("submit" + submits++, "same", null);
    }

    private KeyLimits keyLimits() {
        return new KeyLimits(dice.sometimes(2, 1 + dice.below(2)), dice.sometimes(3, rate()), dice.sometimes(3, 2));
    }

    private double rate() {
        return dice.among(List.of(2.0, 7.0, 100.0));
    }
}
