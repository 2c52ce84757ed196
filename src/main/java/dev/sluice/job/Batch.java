package dev.sluice.job;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Jobs that were stored together. It is finished exactly while all of them are. */
public record Batch(
        String id,
        Instant createdAt,
        @Nullable Instant finishedAt,
        @Nullable String callback,
        Counts counts) {

    public long seq() {
        return Ids.seq(id);
    }

    public boolean isFinished() {
        return finishedAt != null;
    }

    public boolean allSucceeded() {
        return counts.succeeded() == counts.total();
    }

    public Batch joinedBy(State member) {
        return new Batch(id, createdAt, null, callback, counts.plus(member, 1));
    }

    public Batch memberMoved(State from, State to, Instant now) {
        Counts moved = counts.plus(from, -1).plus(to, 1);
        return new Batch(id, createdAt, moved.unfinished() == 0 ? now : null, callback, moved);
    }
}
