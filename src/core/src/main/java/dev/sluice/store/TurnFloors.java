package dev.sluice.store;

import dev.sluice.job.json.JsonShape;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Where the scan of a queue's ready lines may start. Each start of a job leaves a dead index entry before the live ones, which
 * PostgreSQL may keep for long. It is stored as this record's JSON.
 *
 * @param byType for some types and priorities, a turn that none of their ready lines is below
 */
@JsonShape
public record TurnFloors(Map<String, Map<Integer, Long>> byType) {
    public static final TurnFloors NONE = new TurnFloors(Map.of());

    /** Turns are microseconds. A floor that would rise by less is not worth a write. */
    private static final long SMALLEST_RISE = 20_000;

    private static final int MOST_TYPES = 32;

    public TurnFloors {
        byType = byType.entrySet().stream()
                .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, type -> Map.copyOf(type.getValue())));
    }

    public Map<Integer, Long> of(String type) {
        return byType.getOrDefault(type, Map.of());
    }

    /** Makes way for a line that is ready. A priority that is new to a type with floors gets one, for the next scan to raise. */
    public TurnFloors admitting(Backlog.ReadyLine line) {
        Map<Integer, Long> floors = of(line.id().type());
        Long floor = floors.get(line.id().priority());
        if (floors.isEmpty() || (floor != null && floor <= line.turn())) {
            return this;
        }
        Map<Integer, Long> lowered = new HashMap<>(floors);
        lowered.put(line.id().priority(), floor == null ? 0 : line.turn());
        return with(line.id().type(), lowered);
    }

    /**
     * Takes in what a scan has found.
     *
     * @param first a type's first ready lines, in order
     * @param whole whether it has no others
     * @param now the turn that a line would get now
     */
    public TurnFloors raised(String type, List<Backlog.ReadyLine> first, boolean whole, long now) {
        Map<Integer, Long> old = of(type);
        Map<Integer, Long> floors = new HashMap<>();
        first.forEach(line -> floors.putIfAbsent(line.id().priority(), line.turn()));
        old.forEach((priority, floor) -> floors.putIfAbsent(
                priority, whole || priority > first.get(first.size() - 1).id().priority() ? now : floor));
        boolean rises = floors.entrySet().stream()
                .anyMatch(floor -> floor.getValue() - old.getOrDefault(floor.getKey(), 0L) >= SMALLEST_RISE);
        return rises ? with(type, floors) : this;
    }

    private TurnFloors with(String type, Map<Integer, Long> floors) {
        Map<String, Map<Integer, Long>> all =
                new HashMap<>(byType.size() < MOST_TYPES || byType.containsKey(type) ? byType : Map.of());
        all.put(type, floors);
        return new TurnFloors(all);
    }
}
