package dev.sluice.job;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Jobs that were stored together, and those that they spawned. It is finished exactly while all of them are.
 *
 * @param queues those of its members. Whoever changes it holds them all, and the first gives it its retention
 * @param edges how many times one member comes after another
 * @param setbacks its members that {@linkplain Conclusion#isSetback went wrong}. Deleting one does not undo that
 * @param schedule the schedule whose run it is
 */
public record Batch(
        String id,
        Instant createdAt,
        @Nullable Instant finishedAt,
        @Nullable Callback callback,
        Counts counts,
        List<String> queues,
        int edges,
        int setbacks,
        @Nullable String schedule) {

    /** With no member yet, it counts as finished. */
    public static Batch empty(String id, @Nullable Callback callback, String queue, Instant now) {
        return new Batch(id, now, now, callback, Counts.NONE, List.of(queue), 0, 0, null);
    }

    public long seq() {
        return Ids.seq(id);
    }

    public boolean isFinished() {
        return finishedAt != null;
    }

    public boolean hasSucceeded() {
        return isFinished() && setbacks == 0;
    }

    /**
     * How it stands as a whole. In a workflow, the steps that a failure rules out are cancelled too, so there the failure
     * counts first.
     */
    public State state() {
        return Stream.of(
                        State.RUNNING,
                        State.QUEUED,
                        State.SCHEDULED,
                        State.SUSPENDED,
                        State.BLOCKED,
                        edges == 0 ? State.CANCELLED : State.FAILED,
                        State.FAILED)
                .filter(state -> counts.of(state) > 0)
                .findFirst()
                .orElse(setbacks > 0 ? State.CANCELLED : State.SUCCEEDED);
    }

    /** Retention has begun to remove it, a few members at a time. To callers it is gone. */
    public boolean isBeingRemoved() {
        return Instant.EPOCH.equals(finishedAt);
    }

    /** That end is past any retention, so the removal goes on whatever becomes of the settings. */
    public Batch beingRemoved() {
        return with(Instant.EPOCH, counts, setbacks);
    }

    public Batch firedBy(String name) {
        return new Batch(id, createdAt, finishedAt, callback, counts, queues, edges, setbacks, name);
    }

    public Batch joinedBy(Job member) {
        String queue = member.spec().queue();
        return new Batch(
                id,
                createdAt,
                member.state().isFinal() ? finishedAt : null,
                callback,
                counts.plus(member.state(), 1),
                queues.contains(queue)
                        ? queues
                        : Stream.concat(queues.stream(), Stream.of(queue)).toList(),
                edges + member.spec().options().next().size(),
                setbacks + setback(member),
                schedule);
    }

    public Batch memberMoved(Job before, Job after, Instant now) {
        Counts moved = counts.plus(before.state(), -1).plus(after.state(), 1);
        return with(
                moved.unfinished() == 0 ? requireNonNullElse(finishedAt, now) : null,
                moved,
                setbacks - setback(before) + setback(after));
    }

    /** Only a final member leaves. */
    public Batch leftBy(Job member) {
        return with(finishedAt, counts.plus(member.state(), -1), setbacks);
    }

    private Batch with(@Nullable Instant end, Counts members, int wentWrong) {
        return new Batch(id, createdAt, end, callback, members, queues, edges, wentWrong, schedule);
    }

    private static int setback(Job member) {
        return Conclusion.of(member).isSetback() ? 1 : 0;
    }
}
