package dev.sluice.engine.claim;

import static java.util.Objects.requireNonNull;

import dev.sluice.engine.state.Commit;
import dev.sluice.engine.state.KeyState;
import dev.sluice.engine.state.Line;
import dev.sluice.engine.state.QueueState;
import dev.sluice.job.State;
import dev.sluice.store.Backlog.ReadyLine;
import dev.sluice.store.QueuePool;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Set;

/**
 * Plans one queue's starts in one commit, from counts alone. The line with the highest priority and the lowest turn
 * starts a job and goes to the back, for as long as the queue, the key and a claimant have room.
 */
final class Deal {
    private static final int STARTS_AT_ONCE = 1000;

    /** The next job of a line goes to a hand. */
    record Pick(Line line, Hand hand) {}

    /** A line at its place, with how many of its jobs are left. */
    private record Turn(Line line, ReadyLine place, long left) {}

    private final QueueState queue;
    private final Round round;
    private final int budget;
    private final Map<String, Takers> takers = new HashMap<>();

    /** For each pool of which the store has more ready lines than were read: the last that was. */
    private final Map<String, ReadyLine> horizons = new HashMap<>();

    private final Set<String> fullyRead = new HashSet<>();

    Deal(QueueState queue, Round round, Commit commit) {
        this.queue = queue;
        this.round = round;
        budget = (int) Math.min(queue.gate().starts(), commit.atOnce(STARTS_AT_ONCE));
    }

    /** Says how many ready lines to read. None is needed of a pool whose jobs all belong to keys that the commit has. */
    void ask(Map<QueuePool, Integer> pages) {
        queue.queuedByPool().forEach((pool, queued) -> {
            Takers waiting = round.takers(pool, queue.name());
            int wanted = waiting.room((int) Math.min(budget, queued));
            if (wanted > 0) {
                takers.put(pool, waiting);
                if (hasUnseen(pool, queued)) {
                    long outdated = queue.touchedKeys().stream()
                            .mapToLong(key -> key.storedReadyLines(pool))
                            .sum();
                    pages.put(new QueuePool(queue.name(), pool), wanted + (int) outdated);
                }
            }
        });
    }

    void read(String pool, List<ReadyLine> page, int asked) {
        page.forEach(line -> queue.key(line.id().key().key()).foundReady(line));
        if (page.size() < asked) {
            fullyRead.add(pool);
        } else {
            horizons.put(pool, Collections.max(page, ReadyLine.FIRST));
        }
    }

    int jobsOfOneKey() {
        return takers.values().stream()
                .map(Takers::next)
                .filter(Objects::nonNull)
                .mapToInt(hand -> hand.claimant.jobsOfOneKey())
                .max()
                .orElse(1);
    }

    void plan(List<Pick> picks) {
        if (takers.isEmpty()) {
            return;
        }
        PriorityQueue<Turn> turns = new PriorityQueue<>(Comparator.comparing(Turn::place, ReadyLine.FIRST));
        Map<KeyState, Long> keyRoom = new HashMap<>();
        for (KeyState key : queue.touchedKeys()) {
            for (Line line : key.readyLines()) {
                turns.add(new Turn(line, new ReadyLine(line.id(), line.turn()), line.queued()));
                keyRoom.put(key, key.gate().starts());
            }
        }
        long back = Long.MAX_VALUE - STARTS_AT_ONCE;
        for (int left = budget; left > 0 && !turns.isEmpty() && !isPastHorizon(turns.element()); ) {
            Turn turn = turns.remove();
            Line line = turn.line();
            Hand hand =
                    takers.containsKey(line.pool()) ? takers.get(line.pool()).next() : null;
            long room = keyRoom.getOrDefault(line.key(), 0L);
            if (hand != null && room > 0) {
                boolean ordered = line.key().rules().isOrdered();
                int starts = ordered ? (int) Math.min(inARow(line, hand), Math.min(left, room)) : 1;
                picks.addAll(Collections.nCopies(starts, new Pick(line, hand)));
                hand.room -= starts;
                left -= starts;
                keyRoom.put(line.key(), room - starts);
                if (!ordered && turn.left() > 1) {
                    turns.add(new Turn(line, new ReadyLine(turn.place().id(), back++), turn.left() - 1));
                }
            }
        }
    }

    /** The pools in which a job might start, once the commit is closed. */
    Set<String> startablePools() {
        Set<String> pools = new HashSet<>();
        if (queue.counts().queued() > 0 && queue.gate().isOpen()) {
            queue.touchedKeys().forEach(key -> key.readyLines().forEach(line -> pools.add(line.pool())));
            queue.queuedByPool().forEach((pool, queued) -> {
                if (!fullyRead.contains(pool) && !pools.contains(pool) && hasUnseen(pool, queued)) {
                    pools.add(pool);
                }
            });
        }
        return pools;
    }

    /** A line that was not read could come before this one, and someone would take its job. */
    private boolean isPastHorizon(Turn turn) {
        for (Map.Entry<String, ReadyLine> horizon : horizons.entrySet()) {
            if (ReadyLine.FIRST.compare(turn.place(), horizon.getValue()) > 0
                    && requireNonNull(takers.get(horizon.getKey())).next() != null) {
                return true;
            }
        }
        return false;
    }

    private boolean hasUnseen(String pool, long queued) {
        long seen = 0;
        for (KeyState key : queue.touchedKeys()) {
            for (Line line : key.lines()) {
                seen += line.pool().equals(pool) ? line.queued() : 0;
            }
        }
        return seen < queued;
    }

    /** How many of an ordered key's first jobs a hand can take together. */
    private static long inARow(Line line, Hand hand) {
        return line.key().inOrder().stream()
                .limit(Math.min(hand.room, hand.claimant.jobsOfOneKey()))
                .takeWhile(
                        job -> job.state() == State.QUEUED && job.spec().pool().equals(line.pool()))
                .count();
    }
}
