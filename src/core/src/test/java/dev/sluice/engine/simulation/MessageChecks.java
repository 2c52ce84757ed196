package dev.sluice.engine.simulation;

import static dev.sluice.engine.simulation.Broken.require;

import dev.sluice.engine.Draft;
import dev.sluice.engine.Replica;
import dev.sluice.engine.command.IdempotencyKey;
import dev.sluice.job.Ids;
import dev.sluice.job.Job;
import dev.sluice.job.MessageJobs;
import dev.sluice.job.MessageProfile;
import dev.sluice.job.MessageProfile.DeadLetter;
import dev.sluice.job.QueueLimits;
import dev.sluice.job.State;
import dev.sluice.job.json.RawJson;
import dev.sluice.message.Acknowledge;
import dev.sluice.message.Send;
import dev.sluice.message.SetLease;
import dev.sluice.store.IdempotencyRecord;
import dev.sluice.store.StoredKey;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * A message stays until it is deleted, moved or past its retention, and is hidden for just the time that its receiver
 * asked for. {@link LimitChecks} has the order of its group.
 */
final class MessageChecks {
    /** When each message's retention period began. */
    private final Map<Long, Instant> keptSince = new HashMap<>();

    void check(Change change) {
        List<Job> added = change.added().stream().filter(MessageJobs::isMessage).toList();
        added.forEach(message -> keptSince.put(message.seq(), change.now()));
        change.asked(Send.class).forEach(send -> checkSend(change, send, added));
        List<Job> copies = new ArrayList<>(added.stream()
                .filter(message -> Draft.markOf(message.spec()).equals(MessageJobs.TYPE))
                .toList());
        for (Job job : change.after().where(job -> change.was(job) != null && !job.equals(change.was(job)))) {
            Job was = change.was(job);
            if (change.moved(job)) {
                checkDeadLetter(change, was, job);
            }
            if (MessageJobs.isMessage(job)) {
                checkVisibility(change, was, job);
                checkRetention(change, was, job);
                checkEnd(change, was, job, copies);
            }
        }
        require(copies.isEmpty(), "a redrive ends each message that it copies", copies);
        change.started().stream().filter(MessageJobs::isMessage).forEach(message -> checkReceive(change, message));
    }

    private static void checkSend(Change change, Send send, List<Job> added) {
        List<String> marks = added.stream().map(job -> Draft.markOf(job.spec())).toList();
        if (send.messages().stream()
                .noneMatch(message -> marks.contains(Draft.markOf(message.job().spec())))) {
            return;
        }
        send.messages().forEach(message -> {
            boolean stored = marks.contains(Draft.markOf(message.job().spec()));
            IdempotencyKey idempotency = message.idempotency();
            require(stored || idempotency != null, "a batch of sends is stored whole", send);
            IdempotencyRecord earlier =
                    idempotency == null ? null : change.before().idempotency().get(idempotency.key());
            require(
                    !stored
                            || earlier == null
                            || !earlier.expiresAt().isAfter(change.now())
                            || !change.after().jobs().containsKey(Ids.seq(earlier.target())),
                    "a duplicate is not stored",
                    message);
        });
    }

    private void checkDeadLetter(Change change, Job was, Job job) {
        DeadLetter rule = rule(change, was);
        require(MessageJobs.isMessage(job), "only messages are dead-lettered", job);
        require(
                rule != null && rule.queue().equals(job.spec().queue()) && was.spent() >= rule.attempts(),
                "a message is dead-lettered by its queue's rule",
                List.of(was, job));
        require(
                change.after().ofQueue(rule.queue(), state -> !state.isFinal()).stream()
                                .filter(other -> !Draft.markOf(other.spec()).startsWith(Replica.CALLBACK))
                                .filter(other -> !change.mayHaveBeenSuspended(other))
                                .count()
                        <= change.after().settings(rule.queue()).limits().capacity(),
                "a dead-letter queue keeps its capacity",
                job);
        if (change.after().settings(rule.queue()).options().isFifo()) {
            keptSince.put(job.seq(), change.now());
        }
    }

    private static void checkReceive(Change change, Job message) {
        DeadLetter rule = rule(change, message);
        if (rule == null || message.spent() <= rule.attempts()) {
            return;
        }
        Snapshot store = change.after();
        QueueLimits limits = store.settings(rule.queue()).limits();
        // Those that this commit has changed may have been there at the time.
        long there = store.where(job -> job.spec().queue().equals(rule.queue())
                        ? !(job.state().isFinal() || job.state() == State.SUSPENDED) || !job.equals(change.was(job))
                        : change.was(job) != null
                                && change.was(job).spec().queue().equals(rule.queue()))
                .size();
        long suspended = store.ofQueue(rule.queue(), state -> true).stream()
                .filter(change::mayHaveBeenSuspended)
                .count();
        var group = new StoredKey.Id(rule.queue(), message.spec().keyOrNone());
        require(
                !store.queues().containsKey(rule.queue())
                        || there >= limits.capacity()
                        || suspended >= store.settings(rule.queue()).options().mostSuspended()
                        || limits.keyCapacity() != null
                        || store.control(group).limits().capacity() != null,
                "a message is received too often only while its dead-letter queue is full",
                message);
    }

    private static void checkVisibility(Change change, Job was, Job job) {
        if (was.state() != State.RUNNING
                || change.asked(SetLease.class).anyMatch(set -> set.claim().equals(was.claim()))) {
            return;
        }
        if (job.state() == State.RUNNING && job.claim().equals(was.claim())) {
            require(job.lease().equals(was.lease()), "only its receiver changes a message's visibility", job);
        } else if (!job.state().isFinal() && !change.mayCancel(job)) {
            require(
                    !was.lease().end().isAfter(change.now())
                            || change.ended(job).orElseThrow().error().startsWith("handed back"),
                    "a message in flight returns no sooner than its own time",
                    List.of(was, job));
        }
    }

    private void checkRetention(Change change, Job was, Job job) {
        MessageProfile profile =
                change.after().settings(job.spec().queue()).options().profile();
        Instant expiry = job.spec().options().expiresAt();
        if (change.mayRetry(job)) {
            keptSince.remove(job.seq());
        }
        if (profile == null
                || profile.lifetime() == null
                || change.mayEdit(job.spec().queue())
                || !keptSince.containsKey(job.seq())) {
            return;
        }
        Instant due = keptSince.get(job.seq()).plus(profile.lifetime());
        require(
                Objects.equals(expiry, was.spec().options().expiresAt()) || due.equals(expiry),
                "a message takes its queue's retention period",
                List.of(was, job));
        require(
                job.state() != State.CANCELLED || change.mayCancel(job) || !due.isAfter(change.now()),
                "a message is kept for its queue's retention period",
                List.of(due, job));
    }

    private static void checkEnd(Change change, Job was, Job job, List<Job> copies) {
        require(job.state() != State.FAILED, "no message is lost", job);
        if (job.state() != State.SUCCEEDED) {
            return;
        }
        RawJson body = change.after().inputs().get(job.seq());
        boolean moved =
                copies.removeIf(copy -> body.equals(change.after().inputs().get(copy.seq())));
        boolean held = was.state() == State.RUNNING
                && was.lease().end().isAfter(change.now())
                && change.asked(SetLease.class).noneMatch(set -> set.claim().equals(was.claim()))
                && change.ended(job).orElseThrow().error() == null;
        boolean deleted = change.asked(Acknowledge.class)
                .map(Acknowledge::claim)
                .anyMatch(handle ->
                        held ? handle.equals(was.claim()) : handle.job().equals(job.id()));
        require(moved ? !held : deleted, "no message is lost", List.of(was, job));
    }

    private static DeadLetter rule(Change change, Job job) {
        MessageProfile profile =
                change.after().settings(job.spec().queue()).options().profile();
        return profile == null ? null : profile.deadLetter();
    }
}
