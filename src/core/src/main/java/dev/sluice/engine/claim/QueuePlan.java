package dev.sluice.engine.claim;

import static java.util.Objects.requireNonNull;

import dev.sluice.engine.state.Commit;
import dev.sluice.engine.state.KeyState;
import dev.sluice.engine.state.Line;
import dev.sluice.engine.state.QueueState;
import dev.sluice.job.ClaimsAhead;
import dev.sluice.job.QueueLimits;
import dev.sluice.job.State;
import dev.sluice.store.Backlog;
import dev.sluice.store.Backlog.ReadyLine;
import dev.sluice.store.QueueType;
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
final class QueuePlan {
    private static final int STARTS_AT_ONCE = 1000;

    /**
     * The next job of a line goes to a claimant.
     *
     * @param mayWait whether its queue and its key let it be {@linkplain ClaimsAhead claimed ahead}
     */
    record Pick(Line line, Allocation allocation, boolean mayWait) {}

    /** A line at its place, with how many of its jobs are left. */
    private record Turn(Line line, ReadyLine place, long left) {}

    private final QueueState queue;
    private final Dispatch dispatch;
    private final long places;
    private final int budget;
    private final Map<String, ClaimantCursor> claimants = new HashMap<>();

    /** For each type of which the store has more ready lines than were read: the last that was. */
    private final Map<String, ReadyLine> horizons = new HashMap<>();

    private final Set<String> fullyRead = new HashSet<>();

    QueuePlan(QueueState queue, Dispatch dispatch, Commit commit) {
        this.queue = queue;
        this.dispatch = dispatch;
        places = queue.gate().starts();
        budget = (int) Math.min(places, commit.atOnce(STARTS_AT_ONCE));
    }

    /** Says how many ready lines to read. None is needed of a type whose jobs all belong to keys that the commit has. */
    void ask(Map<QueueType, Backlog.Slice<Map<Integer, Long>>> pages) {
        queue.queuedByType().forEach((type, queued) -> {
            ClaimantCursor waiting = dispatch.claimantsOf(type, queue.name());
            int wanted = waiting.room((int) Math.min(budget, queued));
            if (wanted > 0) {
                claimants.put(type, waiting);
                if (hasUnseen(type, queued)) {
                    long outdated = queue.touchedKeys().stream()
                            .mapToLong(key -> key.storedReadyLines(type))
                            .sum();
                    pages.put(new QueueType(queue.name(), type), queue.readyLines(type, wanted + (int) outdated));
                }
            }
        });
    }

    void read(String type, List<ReadyLine> page, int asked) {
        queue.foundReady(type, page, page.size() < asked);
        if (page.size() < asked) {
            fullyRead.add(type);
        } else {
            horizons.put(type, Collections.max(page, ReadyLine.FIRST));
        }
    }

    int jobsOfOneKey() {
        return claimants.values().stream()
                .map(ClaimantCursor::next)
                .filter(Objects::nonNull)
                .mapToInt(allocation -> allocation.claimant.jobsOfOneKey())
                .max()
                .orElse(1);
    }

    void plan(List<Pick> picks) {
        if (claimants.isEmpty()) {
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
            Allocation allocation = claimants.containsKey(line.type())
                    ? claimants.get(line.type()).next()
                    : null;
            long room = keyRoom.getOrDefault(line.key(), 0L);
            if (allocation != null && room > 0) {
                boolean mayWait = letsJobsWait(places - budget + left)
                        && line.key().rules().letsJobsWait(room);
                boolean ordered = line.key().rules().isOrdered();
                int starts = ordered ? (int) Math.min(inARow(line, allocation), Math.min(left, room)) : 1;
                picks.addAll(Collections.nCopies(starts, new Pick(line, allocation, mayWait)));
                // A claim ahead ends at such a job, so no more need be read for it.
                allocation.room = !mayWait && allocation.claimant.claimsAhead() ? 0 : allocation.room - starts;
                left -= starts;
                keyRoom.put(line.key(), room - starts);
                if (!ordered && turn.left() > 1) {
                    turns.add(new Turn(line, new ReadyLine(turn.place().id(), back++), turn.left() - 1));
                }
            }
        }
    }

    /** The types in which a job might start, once the commit is closed. */
    Set<String> startableTypes() {
        Set<String> types = new HashSet<>();
        if (queue.counts().queued() > 0 && queue.gate().isOpen()) {
            queue.touchedKeys().forEach(key -> key.readyLines().forEach(line -> types.add(line.type())));
            queue.queuedByType().forEach((type, queued) -> {
                if (!fullyRead.contains(type) && !types.contains(type) && hasUnseen(type, queued)) {
                    types.add(type);
                }
            });
        }
        return types;
    }

    private boolean letsJobsWait(long free) {
        QueueLimits limits = queue.settings().limits();
        return limits.rate() == null && ClaimsAhead.leavesPlaces(free, limits.concurrency());
    }

    /** A line that was not read could come before this one, and someone would take its job. */
    private boolean isPastHorizon(Turn turn) {
        for (Map.Entry<String, ReadyLine> horizon : horizons.entrySet()) {
            if (ReadyLine.FIRST.compare(turn.place(), horizon.getValue()) > 0
                    && requireNonNull(claimants.get(horizon.getKey())).next() != null) {
                return true;
            }
        }
        return false;
    }

    private boolean hasUnseen(String type, long queued) {
        long seen = 0;
        for (KeyState key : queue.touchedKeys()) {
            for (Line line : key.lines()) {
                seen += line.type().equals(type) ? line.queued() : 0;
            }
        }
        return seen < queued;
    }

    /** How many of an ordered key's first jobs a claimant can take together. */
    private static long inARow(Line line, Allocation allocation) {
        return line.key().inOrder().stream()
                .limit(Math.min(allocation.room, allocation.claimant.jobsOfOneKey()))
                .takeWhile(
                        job -> job.state() == State.QUEUED && job.spec().type().equals(line.type()))
                .count();
    }
}
