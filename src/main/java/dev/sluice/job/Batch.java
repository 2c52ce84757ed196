package dev.sluice.job;

import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Jobs that were stored together, and those that they spawned. It is finished exactly while all of them are.
 *
 * @param queues those of its members. Whoever changes it holds them all, and the first gives it its retention
 * @param edges how many times one member comes after another
 */
public record Batch(
        String id,
        Instant createdAt,
        @Nullable Instant finishedAt,
        @Nullable Callback callback,
        Counts counts,
        List<String> queues,
        int edges) {

    /** With no member yet, it counts as finished. */
    public static Batch empty(String id, @Nullable Callback callback, String queue, Instant now) {
        return new Batch(id, now, now, callback, Counts.NONE, List.of(queue), 0);
    }

    public long seq() {
        return Ids.seq(id);
    }

    public boolean isFinished() {
        return finishedAt != null;
    }

    public boolean allSucceeded() {
        return counts.succeeded() == counts.total();
    }

    public Batch joinedBy(Job member) {
        String queue = member.spec().queue();
        List<String> all = queues.contains(queue)
                ? queues
                : Stream.concat(queues.stream(), Stream.of(queue)).toList();
        int moreEdges = edges + member.spec().options().next().size();
        return new Batch(id, createdAt, null, callback, counts.plus(member.state(), 1), all, moreEdges);
    }

    public Batch memberMoved(State from, State to, Instant now) {
        Counts moved = counts.plus(from, -1).plus(to, 1);
        return new Batch(id, createdAt, moved.unfinished() == 0 ? now : null, callback, moved, queues, edges);
    }

    /** Only a final member leaves. */
    public Batch leftBy(Job member) {
        return new Batch(id, createdAt, finishedAt, callback, counts.plus(member.state(), -1), queues, edges);
    }
}
