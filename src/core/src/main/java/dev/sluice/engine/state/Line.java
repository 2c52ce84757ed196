package dev.sluice.engine.state;

import dev.sluice.job.Job;
import dev.sluice.job.JobSpec;
import dev.sluice.store.Backlog.Position;
import dev.sluice.store.LineId;

/** The queued jobs of one key, type and priority, as one commit counts them. */
public final class Line {
    private final KeyState key;
    private final String type;
    private final int priority;
    long queued;
    long turn;
    /** None of its jobs comes before this. */
    Position floor;

    Line(KeyState key, String type, int priority, long queued, long turn, Position floor) {
        this.floor = floor;
        this.key = key;
        this.type = type;
        this.priority = priority;
        this.queued = queued;
        this.turn = turn;
    }

    public KeyState key() {
        return key;
    }

    public String type() {
        return type;
    }

    public int priority() {
        return priority;
    }

    public long queued() {
        return queued;
    }

    public long turn() {
        return turn;
    }

    public LineId id() {
        return new LineId(key.id(), type, priority);
    }

    /** This job and all before it are about to leave the line. */
    public void passes(Job job) {
        floor = Position.of(job);
    }

    boolean holds(JobSpec job) {
        return job.options().priority() == priority && job.type().equals(type);
    }
}
