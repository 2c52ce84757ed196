package dev.sluice.queue.ledger;

import dev.sluice.job.QueueLimits;
import dev.sluice.job.Refusal;
import dev.sluice.queue.ledger.Demand.Share;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The bound: whether jobs fit in their queues, their keys and the store. Producers ask in the order that they came, and
 * one that has to wait holds its place, so that no later one passes it.
 */
public final class Room {

    /**
     * What is full, and how long a producer may wait for it.
     *
     * @param key null if it is the whole queue
     * @param message says so to the caller
     */
    public record Shortage(String queue, @Nullable String key, Duration patience, String message) {}

    private record Line(String queue, @Nullable String key) {}

    private final Ledger ledger;
    private final Map<Line, Shortage> held = new HashMap<>();

    Room(Ledger ledger) {
        this.ledger = ledger;
    }

    /** What an earlier producer waits for that this demand needs too. */
    public @Nullable Shortage heldAgainst(Demand demand) {
        if (held.isEmpty()) {
            return null;
        }
        for (Share share : demand.queues()) {
            for (String key : share.jobsByKey().keySet()) {
                Shortage ofKey = held.get(new Line(share.queue(), key));
                if (ofKey != null) {
                    return ofKey;
                }
            }
            Shortage ofQueue = held.get(new Line(share.queue(), null));
            if (ofQueue != null) {
                return ofQueue;
            }
        }
        return null;
    }

    public void hold(Shortage shortage) {
        held.putIfAbsent(new Line(shortage.queue(), shortage.key()), shortage);
    }

    /** Refuses a demand that no wait can meet. */
    public void checkCanEverFit(Demand demand) {
        for (Share share : demand.queues()) {
            QueueLimits limits = limits(share);
            if (share.jobs() > limits.capacity()) {
                throw neverFits(share.jobs() + " jobs", share, "capacity", limits.capacity());
            }
            Integer keyCapacity = limits.keyCapacity();
            for (int jobs : share.jobsByKey().values()) {
                if (keyCapacity != null && jobs > keyCapacity) {
                    throw neverFits(jobs + " jobs of one key", share, "keyCapacity", keyCapacity);
                }
            }
        }
    }

    /** What keeps the demand out for now, or null if it fits. */
    public @Nullable Shortage shortage(Demand demand) {
        checkCanEverFit(demand);
        Shortage earlier = heldAgainst(demand);
        if (earlier != null) {
            return earlier;
        }
        for (Share share : demand.queues()) {
            Shortage shortage = shortage(share, limits(share));
            if (shortage != null) {
                return shortage;
            }
        }
        if (demand.bytes() > 0 && !History.makeRoom(ledger, demand.bytes())) {
            Share first = demand.queues().get(0);
            return new Shortage(
                    first.queue(),
                    null,
                    limits(first).patience(),
                    "the memory store is full of unfinished jobs; try again later, or raise sluice.memory.max-bytes");
        }
        return null;
    }

    /** Keys come first: a producer whose key is full must hold up that key alone, not the queue. */
    private @Nullable Shortage shortage(Share share, QueueLimits limits) {
        String queue = share.queue();
        if (limits.keyCapacity() != null) {
            KeyLoads loads = ledger.queues().keys(queue);
            share.jobsByKey().keySet().forEach(loads::expect);
            for (Map.Entry<String, Integer> key : share.jobsByKey().entrySet()) {
                if (loads.of(key.getKey()).unfinished() + key.getValue() > limits.keyCapacity()) {
                    return new Shortage(
                            queue,
                            key.getKey(),
                            limits.patience(),
                            "the key \"" + key.getKey() + "\" is full: queue " + queue + " has a keyCapacity of "
                                    + limits.keyCapacity() + "; try again later");
                }
            }
        }
        if (ledger.queues().counts(queue).unfinished() + share.jobs() > limits.capacity()) {
            return new Shortage(
                    queue,
                    null,
                    limits.patience(),
                    "the queue " + queue + " is full: it has a capacity of " + limits.capacity() + "; try again later");
        }
        return null;
    }

    private QueueLimits limits(Share share) {
        return ledger.queues().limits(ledger.queues().named(share.queue(), Refusal.Reason.INVALID));
    }

    private static Refusal neverFits(String what, Share share, String setting, int limit) {
        return Refusal.tooLarge(what + " can never fit in the queue " + share.queue() + ", whose " + setting + " is "
                + limit + "; send fewer, or raise it");
    }
}
