package dev.sluice.message;

import static java.util.Objects.requireNonNull;

import dev.sluice.engine.command.Command;
import dev.sluice.engine.state.Commit;
import dev.sluice.engine.state.KeyState;
import dev.sluice.engine.state.NoRoom;
import dev.sluice.engine.state.QueueState;
import dev.sluice.job.Job;
import dev.sluice.job.JobOptions;
import dev.sluice.job.JobSpec;
import dev.sluice.job.Limits;
import dev.sluice.job.MessageProfile;
import dev.sluice.job.MessageProfile.DeadLetter;
import dev.sluice.job.NewJob;
import dev.sluice.job.Policy;
import dev.sluice.job.QueueCheck;
import dev.sluice.job.QueueScope;
import dev.sluice.job.Redrive;
import dev.sluice.job.Redrive.Status;
import dev.sluice.job.Refusal;
import dev.sluice.job.State;
import dev.sluice.store.Backlog;
import dev.sluice.store.LineId;
import dev.sluice.store.QueueType;
import dev.sluice.store.StoredKey;
import dev.sluice.store.StoredQueue;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Takes a queue's running {@link Redrive} a step further. Its jobs and its count change in one commit, so any replica
 * may take a step at any time. It passes no bound: while a destination is full, it moves nothing.
 *
 * @param type the declared type whose jobs it moves
 */
public record AdvanceRedrive(String queue, String type) implements Command<AdvanceRedrive.Step> {
    private static final int AT_ONCE = 100;
    private static final long MOST_BYTES = 4L * Limits.MIB;

    public enum Step {
        MOVED,
        /** For its rate, or for room. */
        WAITS,
        OVER
    }

    @Override
    public Collection<String> locks() {
        return List.of(queue);
    }

    @Override
    public long bytes() {
        return MOST_BYTES;
    }

    @Override
    public boolean takesRoom() {
        return true;
    }

    @Override
    public Step apply(Commit commit) {
        QueueState source = commit.queue(queue);
        MessageProfile profile = source.settings().options().profile();
        Redrive before = profile == null ? null : profile.runningRedrive().orElse(null);
        if (!source.exists() || profile == null || before == null) {
            return Step.OVER;
        }
        Redrive after = advance(commit, source, before);
        if (!after.equals(before)) {
            StoredQueue row = source.require(Refusal.Reason.NOT_FOUND);
            source.save(row.withOptions(row.options().with(profile.with(after))));
        }
        return !after.runs() ? Step.OVER : after.moved() > before.moved() ? Step.MOVED : Step.WAITS;
    }

    private Redrive advance(Commit commit, QueueState source, Redrive redrive) {
        long moved = 0;
        long bytes = 0;
        for (Job job : first(commit, source, (int) Math.min(commit.atOnce(AT_ONCE), redrive.allowance(commit.now())))) {
            String to = redrive.to() != null
                    ? redrive.to()
                    : job.spec().options().labels().get(DeadLetter.ORIGIN);
            if (to == null) {
                return redrive.after(moved, Status.NO_ORIGIN);
            }
            if (!QueueScope.of(redrive.within()).allows(to) || !commit.queue(to).exists()) {
                return redrive.after(moved, Status.NO_DESTINATION);
            }
            if (bytes > MOST_BYTES || !resubmit(commit, job, commit.queue(to))) {
                break;
            }
            bytes += job.spec().bytes();
            moved++;
        }
        boolean done = redrive.moved() + moved >= redrive.total()
                || !source.queuedByType().containsKey(type);
        return redrive.after(moved, done ? Status.COMPLETED : Status.RUNNING);
    }

    /** The jobs that could start next, each key's in their order. */
    private List<Job> first(Commit commit, QueueState source, int most) {
        if (most <= 0) {
            return List.of();
        }
        Backlog backlog = commit.stored().backlog();
        List<Backlog.ReadyLine> lines = backlog.ready(Map.of(new QueueType(queue, type), source.readyLines(type, most)))
                .await();
        Map<StoredKey.Id, Backlog.Slice<Long>> ordered = new HashMap<>();
        Map<LineId, Backlog.Slice<Backlog.Position>> unordered = new HashMap<>();
        lines.forEach(line -> commit.prefetchKey(line.id().key()));
        for (Backlog.ReadyLine line : lines) {
            int share = Math.max(1, most / lines.size());
            KeyState key = source.key(line.id().key().key());
            if (!key.rules().isOrdered()) {
                unordered.put(line.id(), new Backlog.Slice<>(Backlog.Position.FIRST, share));
            } else if (key.counts().running() == 0) {
                ordered.put(line.id().key(), new Backlog.Slice<>(0L, share));
            }
        }
        List<Job> found = new ArrayList<>(backlog.oldest(ordered, State.QUEUED).await());
        backlog.heads(unordered).await().forEach(head -> found.add(head.job()));
        return commit.adopt(found).stream()
                .filter(job -> job.state() == State.QUEUED && job.spec().type().equals(type))
                .sorted(Comparator.comparingLong(Job::seq))
                .limit(most)
                .toList();
    }

    /** Says false if there is no room for it. */
    private static boolean resubmit(Commit commit, Job job, QueueState target) {
        JobSpec spec = job.spec();
        Duration lifetime =
                MessageProfile.lifetimeOf(target.settings().options().profile());
        NewJob fresh = new NewJob(
                spec.in(target.name()).with(JobOptions.NONE),
                requireNonNull(commit.rows.payloads.get(job.seq())),
                new Policy(
                        spec.timeout(),
                        spec.retry().attempts(),
                        spec.retry().backoff(),
                        spec.retry().maxBackoff()),
                NewJob.Moment.NOW,
                new NewJob.Moment(null, lifetime),
                false,
                null,
                QueueCheck.NONE);
        try {
            commit.room.require(commit.intake.check(List.of(fresh), null));
        } catch (NoRoom full) {
            return false;
        }
        commit.intake.add(fresh);
        commit.moves.change(job, job.completed(commit.now()));
        return true;
    }
}
