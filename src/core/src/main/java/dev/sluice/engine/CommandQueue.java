package dev.sluice.engine;

import dev.sluice.job.Limits;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** The commands that wait for a commit. Only the engine's thread touches it. */
final class CommandQueue {
    private static final int MOST_COMMANDS = 4096;
    private static final long MOST_BYTES = 4L * Limits.MIB;

    private final Deque<Pending<?>> waiting = new ArrayDeque<>();
    private final Set<String> toRecheck = new LinkedHashSet<>();
    private int limit = MOST_COMMANDS;
    private long tickets;

    void add(Pending<?> pending, long now) {
        pending.ticket = ++tickets;
        pending.arrivedAt = now;
        waiting.add(pending);
    }

    /** Adds one that has been here before, and keeps its ticket. */
    void again(Pending<?> pending) {
        waiting.add(pending);
    }

    /** Has the next commit look at a queue, for the sake of its producers or its jobs. */
    void recheck(String queue) {
        toRecheck.add(queue);
    }

    boolean isEmpty() {
        return waiting.isEmpty() && toRecheck.isEmpty();
    }

    /** All that is waiting, as far as one commit should take it. It never waits for more. */
    List<Pending<?>> nextGroup() {
        List<Pending<?>> group = new ArrayList<>();
        long bytes = 0;
        while (!waiting.isEmpty() && group.size() < limit) {
            bytes += waiting.element().command.bytes();
            if (bytes > MOST_BYTES && !group.isEmpty()) {
                break;
            }
            group.add(waiting.remove());
        }
        limit = Math.min(MOST_COMMANDS, 4 * limit + 1);
        return group;
    }

    List<String> takeToRecheck() {
        List<String> queues = List.copyOf(toRecheck);
        toRecheck.clear();
        return queues;
    }

    /** Groups begin empty again and grow, in case it was a group's size that the store could not take. */
    void slowDown() {
        limit = 0;
    }

    /** Takes out the commands that match. */
    List<Pending<?>> remove(Predicate<Pending<?>> which) {
        List<Pending<?>> removed = waiting.stream().filter(which).toList();
        waiting.removeIf(which);
        return removed;
    }
}
