package dev.sluice.store.memory;

import dev.sluice.job.Job;
import dev.sluice.job.Lane;
import dev.sluice.job.State;
import dev.sluice.store.Backlog;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

final class MemoryBacklog implements Backlog {
    private record Line(String queue, Lane lane) {}

    private final Map<Line, NavigableMap<Place, Job>> byTurn = new HashMap<>();
    private final NavigableMap<Place, Job> byQueue = new TreeMap<>();
    private final NavigableMap<Place, Job> scheduled = new TreeMap<>();
    private final Journal journal;

    MemoryBacklog(Journal journal) {
        this.journal = journal;
    }

    /** Puts {@code entry}, which is the job or null, in each place that the job has in its present state. */
    void index(Job job, @Nullable Job entry) {
        if (job.state() == State.SCHEDULED) {
            journal.set(scheduled, Place.of("", job.runAt(), job.seq()), entry);
        } else if (job.state() == State.QUEUED) {
            String queue = job.spec().queue();
            journal.set(line(queue, job.spec().lane()), Place.of(job.spec().turn(), job.runAt(), job.seq()), entry);
            journal.set(byQueue, Place.of(queue, job.runAt(), job.seq()), entry);
        }
    }

    @Override
    public List<String> turns(String queue, Lane lane, String from, int limit) {
        NavigableMap<Place, Job> line = line(queue, lane);
        List<String> turns = new ArrayList<>();
        Place next = line.ceilingKey(Place.first(from));
        while (next != null && turns.size() < limit) {
            turns.add(next.name());
            next = line.higherKey(Place.last(next.name()));
        }
        return turns;
    }

    @Override
    public List<Job> heads(String queue, Lane lane, Collection<String> turns, int each) {
        List<Job> heads = new ArrayList<>();
        for (String turn : turns) {
            heads.addAll(Ranges.first(line(queue, lane).subMap(Place.first(turn), Place.last(turn)), each));
        }
        return heads;
    }

    @Override
    public Optional<Job> oldest(String queue) {
        return Ranges.first(byQueue.subMap(Place.first(queue), Place.last(queue)), 1).stream()
                .findFirst();
    }

    @Override
    public List<Job> due(Instant now, int limit) {
        return Ranges.first(scheduled.headMap(Place.of("", now, Long.MAX_VALUE)), limit);
    }

    @Override
    public Optional<Instant> nextDue() {
        return Optional.ofNullable(scheduled.firstEntry())
                .map(first -> first.getValue().runAt());
    }

    private NavigableMap<Place, Job> line(String queue, Lane lane) {
        return byTurn.computeIfAbsent(new Line(queue, lane), absent -> new TreeMap<>());
    }
}
