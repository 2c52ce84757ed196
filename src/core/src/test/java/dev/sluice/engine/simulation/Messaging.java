package dev.sluice.engine.simulation;

import static dev.sluice.engine.simulation.Broken.require;

import dev.sluice.engine.Allowance;
import dev.sluice.engine.Draft;
import dev.sluice.engine.Replica;
import dev.sluice.engine.TestClock;
import dev.sluice.engine.claim.Claimed;
import dev.sluice.engine.command.DeclareTypes;
import dev.sluice.engine.command.EditQueue;
import dev.sluice.job.Claim;
import dev.sluice.job.Job;
import dev.sluice.job.MessageJobs;
import dev.sluice.job.MessageProfile;
import dev.sluice.job.MessageProfile.DeadLetter;
import dev.sluice.job.QueueScope;
import dev.sluice.job.Redrive;
import dev.sluice.job.Refusal;
import dev.sluice.job.State;
import dev.sluice.message.Acknowledge;
import dev.sluice.message.AdvanceRedrive;
import dev.sluice.message.ApplyLifetime;
import dev.sluice.message.Send;
import dev.sluice.message.SetLease;
import dev.sluice.worker.Poll;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Plays SQS's clients, on the queues that hold the other jobs too. */
final class Messaging {
    private record Receive(String queue, Poll poll) {}

    /** Every receipt handle that was given out, stale or not, the newest last. */
    private final List<Claim> handles = new ArrayList<>();

    private final List<Receive> receives = new ArrayList<>();
    private final Dice dice;
    private final Workload workload;
    private final Calls calls;
    private final Audit audit;
    private final TestClock clock;
    private boolean fifo;

    Messaging(Dice dice, Workload workload, Calls calls, Audit audit, TestClock clock) {
        this.dice = dice;
        this.workload = workload;
        this.calls = calls;
        this.audit = audit;
        this.clock = clock;
    }

    void begin(Replica replica) {
        fifo = !dice.oneIn(3);
        calls.send(replica, new DeclareTypes(List.of(MessageJobs.TYPE), null));
        workload.queues.forEach(queue -> setAttributes(replica, queue));
    }

    void move(Replica replica) {
        String queue = dice.among(workload.queues);
        switch (dice.below(16)) {
            case 0, 1, 2 -> send(replica, workload.send(queue, profile(queue)));
            case 3, 4, 5, 6, 7 ->
                receive(replica, queue, visibility(), dice.oneIn(3) ? Duration.ZERO : dice.millis(3000));
            case 8, 9 -> handle().forEach(handle -> calls.send(replica, new Acknowledge(handle)));
            case 10, 11, 12 -> handle().forEach(handle -> calls.send(replica, new SetLease(handle, visibility())));
            case 13 -> setAttributes(replica, queue);
            case 14 -> calls.send(replica, new ApplyLifetime(queue, some(queue)));
            default -> redrive(replica, queue);
        }
    }

    /** The queues at which a receive waits. */
    Set<String> awaited() {
        return receives.stream()
                .filter(receive -> !receive.poll.answer().isDone())
                .map(Receive::queue)
                .collect(Collectors.toSet());
    }

    /** Deletes what has been received and asks for more. Says whether there was anything. */
    boolean drain(Replica replica) {
        boolean any = !handles.isEmpty();
        handles.forEach(handle -> calls.send(replica, new Acknowledge(handle)));
        handles.clear();
        workload.queues.forEach(queue -> receive(replica, queue, Duration.ofSeconds(5), Duration.ZERO));
        return any;
    }

    private void send(Replica replica, Send send) {
        List<String> marks = send.messages().stream()
                .map(message -> Draft.markOf(message.job().spec()))
                .toList();
        calls.send(
                replica,
                send,
                ids -> require(
                        ids.size() == marks.size() && audit.jobs.seen.containsAll(ids),
                        "what is accepted is stored",
                        send),
                refusal -> {
                    if (refusal.reason() != Refusal.Reason.UNAVAILABLE) {
                        require(Collections.disjoint(audit.jobs.seen, marks), "a refused job is not stored", send);
                        audit.jobs.refused.addAll(marks);
                    }
                });
    }

    private void receive(Replica replica, String queue, Duration visibility, Duration wait) {
        int most = dice.among(List.of(1, 3, 10));
        var request = new Poll.Request(
                "receiver" + receives.size(),
                List.of(MessageJobs.TYPE),
                QueueScope.of(List.of(queue)),
                most,
                visibility,
                wait,
                most);
        var poll = new Poll(request, Poll.Leases.FIXED, Allowance.ANY);
        receives.add(new Receive(queue, poll));
        calls.poll(replica, poll, messages -> messages.forEach(this::received));
    }

    private void received(Claimed message) {
        require(!handles.contains(message.job().claim()), "a claim is given out once", message);
        handles.add(message.job().claim());
    }

    /** One of the latest, which may be in flight still; none before the first receive. */
    private List<Claim> handle() {
        int recent = Math.min(handles.size(), dice.oneIn(5) ? 50 : 4);
        return recent == 0 ? List.of() : List.of(handles.get(handles.size() - 1 - dice.below(recent)));
    }

    private void setAttributes(Replica replica, String queue) {
        Duration lifetime = dice.millis(dice.oneIn(2) ? 2000 : 30_000);
        String other = dice.among(workload.queues);
        DeadLetter rule = other.equals(queue) ? null : new DeadLetter(other, 1 + dice.below(2));
        edit(replica, queue, profile -> profile.withRules(lifetime, rule));
    }

    private void redrive(Replica replica, String queue) {
        MessageProfile profile = profile(queue);
        if (profile == null || profile.runningRedrive().isEmpty()) {
            String other = dice.among(workload.queues);
            var task = new Redrive(
                    "task" + dice.below(1000),
                    other.equals(queue) ? null : other,
                    null,
                    dice.sometimes(4, 5),
                    clock.instant(),
                    audit.latest().ofQueue(queue, State.QUEUED::equals).size(),
                    0,
                    Redrive.Status.RUNNING);
            edit(replica, queue, old -> old.with(task));
        }
        calls.send(replica, new AdvanceRedrive(queue, MessageJobs.TYPE));
    }

    private void edit(Replica replica, String queue, UnaryOperator<MessageProfile> change) {
        MessageProfile empty = MessageProfile.empty(clock.instant(), fifo);
        calls.send(
                replica,
                new EditQueue(
                        queue,
                        false,
                        old -> old.with(change.apply(
                                Objects.requireNonNullElse(old.options().profile(), empty)))));
    }

    /** Jobs of any type and state, since the command must leave the others alone. */
    private List<Long> some(String queue) {
        return audit.latest().ofQueue(queue, state -> true).stream()
                .map(Job::seq)
                .sorted()
                .filter(seq -> !dice.oneIn(3))
                .toList();
    }

    private Duration visibility() {
        return dice.oneIn(3) ? Duration.ZERO : dice.millis(dice.oneIn(2) ? 300 : 4000);
    }

    private MessageProfile profile(String queue) {
        return audit.latest().settings(queue).options().profile();
    }
}
