package dev.sluice.engine;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.engine.state.NoRoom;
import dev.sluice.engine.state.NoRoom.Place;
import dev.sluice.job.Limits;
import dev.sluice.job.Refusal;
import dev.sluice.store.StoredKey;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * The commands that wait for room, holding no thread: a list for each queue or key that is full. The first of a queue's
 * list are tried again in every commit that touches the queue. Keys can be many, so a key's list is tried only once the key
 * has gained room. Only the engine's thread touches it.
 */
final class WaitingRoom {
    private static final int TRIED_AT_ONCE = 64;
    private static final long BYTES_TRIED_AT_ONCE = Limits.MIB;

    private static final int KEYS_TRIED_AT_ONCE = 256;

    /** A command keeps its seat while it is tried again. */
    private static final class Seat {
        Place place;
        Timers.@Nullable Timer giveUp;

        Seat(Place place) {
            this.place = place;
        }
    }

    private final Map<String, Map<Place, NavigableSet<Pending<?>>>> waiters = new HashMap<>();
    /** By queue, the keys' lists that are to be tried. */
    private final Map<String, Set<Place>> toRecheck = new HashMap<>();

    /** The keys' lists that have yet to have their turn in {@link #recheckSome}. */
    private final Deque<Place> unsurveyed = new ArrayDeque<>();

    private final Map<Pending<?>, Seat> seats = new HashMap<>();
    private final Engine.Bounds bounds;
    private final CommandQueue commands;
    private final Timers timers;
    private final Executor engine;
    private long bytes;

    WaitingRoom(Engine.Bounds bounds, CommandQueue commands, Timers timers, Executor engine) {
        this.bounds = bounds;
        this.commands = commands;
        this.timers = timers;
        this.engine = engine;
    }

    /** Says false if too many wait already. */
    @SuppressWarnings("FutureReturnValueIgnored") // It only passes a hang-up on.
    boolean seat(Pending<?> pending, NoRoom full) {
        Seat seat = seats.get(pending);
        if (seat == null) {
            if (seats.size() >= bounds.producers() || bytes + pending.command.bytes() > bounds.producerBytes()) {
                return false;
            }
            seat = new Seat(full.place());
            seats.put(pending, seat);
            bytes += pending.command.bytes();
            pending.answer.whenComplete((value, failure) -> {
                if (pending.answer.isCancelled()) {
                    engine.execute(() -> leave(pending));
                }
            });
        } else if (!seat.place.equals(full.place())) {
            recheck(seat.place);
            seat.place = full.place();
        }
        timers.cancel(seat.giveUp);
        seat.giveUp = timers.at(pending.deadline(full), () -> tryOnceMore(pending));
        waiters.computeIfAbsent(seat.place.queue(), absent -> new HashMap<>())
                .computeIfAbsent(seat.place, absent -> new TreeSet<>(Pending.ORDER))
                .add(pending);
        return true;
    }

    /** It has its answer, or its caller has gone. Those behind it may fit now. */
    void leave(Pending<?> pending) {
        Seat seat = seats.isEmpty() ? null : seats.remove(pending);
        if (seat != null) {
            bytes -= pending.command.bytes();
            timers.cancel(seat.giveUp);
            stepOut(pending, seat.place);
            recheck(seat.place);
        }
    }

    /** Takes the first of those lists of these queues that may have room, to be tried in a commit. */
    List<Pending<?>> takeNext(Collection<String> queues) {
        if (waiters.isEmpty()) {
            toRecheck.clear();
            return List.of();
        }
        Set<Place> places = new LinkedHashSet<>(List.of(Place.STORE));
        for (String queue : queues) {
            places.add(new Place(queue, null));
            places.addAll(takeToRecheck(queue));
        }
        List<Pending<?>> called = new ArrayList<>();
        places.stream().map(this::waitingAt).filter(Objects::nonNull).forEach(waiting -> first(waiting, called));
        called.forEach(pending -> stepOut(pending, requireNonNull(seats.get(pending)).place));
        return called;
    }

    /** Whether one that came earlier waits at this place. */
    boolean isAheadOf(Pending<?> pending, Place place) {
        NavigableSet<Pending<?>> waiting = waitingAt(place);
        return waiting != null && waiting.first().ticket < pending.ticket;
    }

    /** Has the next commit try those that wait for these queues as a whole. */
    void recheck(Collection<String> queues) {
        queues.forEach(queue -> recheck(new Place(queue, null)));
    }

    void recheckKeys(Collection<StoredKey.Id> keys) {
        keys.forEach(key -> recheck(new Place(key.queue(), key.key())));
    }

    void recheckAll(String queue) {
        waiters.getOrDefault(queue, Map.of()).keySet().forEach(this::recheck);
    }

    /** In case news of room was lost: every queue's list, and the keys' lists in turns. */
    void recheckSome() {
        recheck(waiters.keySet());
        if (unsurveyed.isEmpty()) {
            waiters.values().forEach(ofQueue -> unsurveyed.addAll(ofQueue.keySet()));
        }
        for (int i = 0; i < KEYS_TRIED_AT_ONCE && !unsurveyed.isEmpty(); i++) {
            recheck(unsurveyed.remove());
        }
    }

    /** Has the next commit try those that wait at a place. */
    void recheck(Place place) {
        if (waitingAt(place) != null) {
            commands.recheck(place.queue());
            if (place.key() != null) {
                toRecheck
                        .computeIfAbsent(place.queue(), absent -> new LinkedHashSet<>())
                        .add(place);
            }
        }
    }

    void turnAway(Refusal refusal) {
        for (Pending<?> pending : List.copyOf(seats.keySet())) {
            leave(pending);
            pending.answer.completeExceptionally(refusal);
        }
    }

    private void tryOnceMore(Pending<?> pending) {
        if (stepOut(pending, requireNonNull(seats.get(pending)).place)) {
            commands.again(pending);
        }
    }

    private List<Place> takeToRecheck(String queue) {
        Set<Place> all = requireNonNullElse(toRecheck.remove(queue), Set.of());
        all.stream().skip(KEYS_TRIED_AT_ONCE).forEach(this::recheck);
        return all.stream().limit(KEYS_TRIED_AT_ONCE).toList();
    }

    private @Nullable NavigableSet<Pending<?>> waitingAt(Place place) {
        return waiters.getOrDefault(place.queue(), Map.of()).get(place);
    }

    private boolean stepOut(Pending<?> pending, Place place) {
        Map<Place, NavigableSet<Pending<?>>> ofQueue = waiters.getOrDefault(place.queue(), Map.of());
        NavigableSet<Pending<?>> waiting = ofQueue.get(place);
        if (waiting == null || !waiting.remove(pending)) {
            return false;
        }
        if (waiting.isEmpty()) {
            ofQueue.remove(place);
        }
        if (ofQueue.isEmpty()) {
            waiters.remove(place.queue());
        }
        return true;
    }

    private static void first(Set<Pending<?>> waiting, List<Pending<?>> into) {
        long size = 0;
        Iterator<Pending<?>> each = waiting.iterator();
        for (int i = 0; i < TRIED_AT_ONCE && size < BYTES_TRIED_AT_ONCE && each.hasNext(); i++) {
            Pending<?> pending = each.next();
            size += pending.command.bytes();
            into.add(pending);
        }
    }
}
