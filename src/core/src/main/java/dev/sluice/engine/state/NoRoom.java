package dev.sluice.engine.state;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A command's jobs do not fit for now. It has changed nothing, and may wait. */
public final class NoRoom extends RuntimeException {
    private static final long serialVersionUID = 1;

    /**
     * What is full.
     *
     * @param key null if it is the whole queue
     */
    public record Place(String queue, @Nullable String key) {
        /** A store that is bounded in bytes. No queue has its name. */
        public static final Place STORE = new Place("", null);
    }

    private final transient Place place;
    private final String queue;
    private final int wanted;
    private final Duration patience;

    NoRoom(Place place, QueueState queue, int wanted, String message) {
        super(message, null, false, false);
        this.place = place;
        this.queue = queue.name();
        this.wanted = wanted;
        patience = queue.settings().limits().patience();
    }

    public Place place() {
        return place;
    }

    public String queue() {
        return queue;
    }

    /** How many jobs were to come in. */
    public int wanted() {
        return wanted;
    }

    /** How long the command may wait. */
    public Duration patience() {
        return patience;
    }
}
