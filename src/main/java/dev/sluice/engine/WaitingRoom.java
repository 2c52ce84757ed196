package dev.sluice.engine;

import static java.util.Objects.requireNonNull;

import dev.sluice.engine.state.NoRoom;
import dev.sluice.engine.state.NoRoom.Place;
import dev.sluice.job.Limits;
import dev.sluice.job.Refusal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The commands that wait for room, holding no thread: a line for each queue or key that is full. The first of each line
 * are tried again in every commit that touches their queue. Only the engine's thread touches it.
 */
final class WaitingRoom {
    private static final int TRIED_AT_ONCE = 64;
    private static final long BYTES_TRIED_AT_ONCE = Limits.MIB;

    /** A command keeps its seat while it is tried again. */
    private static final class Seat {
        Place place;
        Timers.@Nullable Timer giveUp;

        Seat(Place place) {
            this.place = place;
        }
    }

    private final Map<String, Map<Place, NavigableSet<Pending<?>>>> lines = new HashMap<>();
    private final Map<Pending<?>, Seat> seats = new HashMap<>();
    private final Engine.Bounds bounds;
    private final Agenda agenda;
    private final Timers timers;
    private final Executor engine;
    private long bytes;

    WaitingRoom(Engine.Bounds bounds, Agenda agenda, Timers timers, Executor engine) {
        this.bounds = bounds;
        this.agenda = agenda;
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
            stirBehind(seat.place);
            seat.place = full.place();
        }
        timers.cancel(seat.giveUp);
        seat.giveUp = timers.at(pending.deadline(full), () -> tryOnceMore(pending));
        lines.computeIfAbsent(seat.place.queue(), absent -> new HashMap<>())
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
            stirBehind(seat.place);
        }
    }

    /** Takes the first of each line of these queues, to be tried in a commit. */
    List<Pending<?>> callUp(Collection<String> queues) {
        if (lines.isEmpty()) {
            return List.of();
        }
        List<Pending<?>> called = new ArrayList<>();
        Stream.concat(queues.stream(), Stream.of(Place.STORE.queue()))
                .distinct()
                .flatMap(queue -> lines.getOrDefault(queue, Map.of()).values().stream())
                .forEach(line -> first(line, called));
        called.forEach(pending -> stepOut(pending, requireNonNull(seats.get(pending)).place));
        return called;
    }

    /** Whether one that came earlier waits at this place. */
    boolean isAheadOf(Pending<?> pending, Place place) {
        NavigableSet<Pending<?>> line =
                lines.getOrDefault(place.queue(), Map.of()).get(place);
        return line != null && line.first().ticket < pending.ticket;
    }

    /** Has the next commit try those that wait for these queues. */
    void stir(Collection<String> queues) {
        queues.stream().filter(lines::containsKey).forEach(agenda::stir);
    }

    void stirAll() {
        lines.keySet().forEach(agenda::stir);
    }

    void turnAway(Refusal refusal) {
        for (Pending<?> pending : List.copyOf(seats.keySet())) {
            leave(pending);
            pending.answer.completeExceptionally(refusal);
        }
    }

    private void tryOnceMore(Pending<?> pending) {
        if (stepOut(pending, requireNonNull(seats.get(pending)).place)) {
            agenda.again(pending);
        }
    }

    /** Room that is freed wakes the line anyway; this is for a line whose head has gone without taking any. */
    private void stirBehind(Place place) {
        if (lines.getOrDefault(place.queue(), Map.of()).containsKey(place)) {
            agenda.stir(place.queue());
        }
    }

    private boolean stepOut(Pending<?> pending, Place place) {
        Map<Place, NavigableSet<Pending<?>>> ofQueue = lines.getOrDefault(place.queue(), Map.of());
        NavigableSet<Pending<?>> line = ofQueue.get(place);
        if (line == null || !line.remove(pending)) {
            return false;
        }
        if (line.isEmpty()) {
            ofQueue.remove(place);
        }
        if (ofQueue.isEmpty()) {
            lines.remove(place.queue());
        }
        return true;
    }

    private static void first(Set<Pending<?>> line, List<Pending<?>> into) {
        long size = 0;
        Iterator<Pending<?>> each = line.iterator();
        for (int i = 0; i < TRIED_AT_ONCE && size < BYTES_TRIED_AT_ONCE && each.hasNext(); i++) {
            Pending<?> pending = each.next();
            size += pending.command.bytes();
            into.add(pending);
        }
    }
}
