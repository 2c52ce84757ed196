package dev.sluice.store.memory;

import dev.sluice.job.Attempt;
import dev.sluice.job.Ids;
import dev.sluice.job.Job;
import dev.sluice.job.State;
import dev.sluice.job.Token;
import dev.sluice.store.JobFilter;
import dev.sluice.store.JobTable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

final class MemoryJobs implements JobTable {
    // What the heap spends on a job's records and index entries, and on each attempt.
    private static final int JOB_BYTES = 800;
    private static final int ATTEMPT_BYTES = 100;

    private final NavigableMap<Long, Job> all = new TreeMap<>();
    private final Map<State, NavigableMap<Long, Job>> byState = new EnumMap<>(State.class);
    private final NavigableMap<Place, Job> byKey = new TreeMap<>();
    private final NavigableMap<Place, Job> byBatch = new TreeMap<>();
    private final NavigableMap<Place, Job> byFinish = new TreeMap<>();
    private final Journal journal;
    private final MemoryBacklog backlog;

    MemoryJobs(Journal journal, MemoryBacklog backlog) {
        this.journal = journal;
        this.backlog = backlog;
    }

    @Override
    public List<Job> find(Collection<String> ids) {
        List<Job> found = new ArrayList<>();
        for (String id : new LinkedHashSet<>(ids)) {
            Job job = all.get(Ids.seq(id));
            if (job != null && job.id().equals(id)) {
                found.add(job);
            }
        }
        return found;
    }

    @Override
    public List<Job> list(JobFilter filter, long before, int limit) {
        List<Job> found = new ArrayList<>();
        for (Job job : candidates(filter, before).descendingMap().values()) {
            if (filter.matches(job) && found.add(job) && found.size() == limit) {
                break;
            }
        }
        return found;
    }

    @Override
    public List<Job> finishedBefore(State state, Instant cutoff, int limit) {
        return Ranges.first(byFinish.subMap(Place.first(state.label()), Place.of(state.label(), cutoff, 0)), limit);
    }

    @Override
    public List<Token> heldBy(String replica) {
        return in(State.RUNNING).values().stream()
                .filter(job -> replica.equals(job.owner()))
                .map(Job::token)
                .toList();
    }

    @Override
    public List<Job> abandoned(String replica, Instant now) {
        return in(State.RUNNING).values().stream()
                .filter(job -> !replica.equals(job.owner()))
                .toList();
    }

    @Override
    public void insert(Collection<Job> jobs) {
        update(jobs);
    }

    @Override
    public void update(Collection<Job> jobs) {
        jobs.forEach(job -> replace(job, job));
    }

    @Override
    public void delete(Collection<Job> jobs) {
        jobs.forEach(job -> replace(job, null));
    }

    private NavigableMap<?, Job> candidates(JobFilter filter, long before) {
        if (filter.batch() != null) {
            return byBatch.subMap(Place.first(filter.batch()), true, new Place(filter.batch(), 0, before), false);
        }
        if (filter.key() != null) {
            return byKey.subMap(Place.first(filter.key()), true, new Place(filter.key(), 0, before), false);
        }
        return (filter.state() == null ? all : in(filter.state())).headMap(before, false);
    }

    private void replace(Job job, @Nullable Job entry) {
        long seq = job.seq();
        Job before = all.get(seq);
        if (before != null) {
            indexByState(before, null);
        }
        if (entry != null) {
            indexByState(entry, entry);
        }
        journal.set(all, seq, entry, MemoryJobs::weight);
        if (job.spec().key() != null) {
            journal.set(byKey, new Place(job.spec().key(), 0, seq), entry);
        }
        if (job.batch() != null) {
            journal.set(byBatch, new Place(job.batch(), 0, seq), entry);
        }
    }

    private void indexByState(Job job, @Nullable Job entry) {
        journal.set(in(job.state()), job.seq(), entry);
        backlog.index(job, entry);
        if (job.finishedAt() != null && job.batch() == null) {
            journal.set(byFinish, Place.of(job.state().label(), job.finishedAt(), job.seq()), entry);
        }
    }

    private NavigableMap<Long, Job> in(State state) {
        return byState.computeIfAbsent(state, absent -> new TreeMap<>());
    }

    private static long weight(Job job) {
        long bytes = (long) JOB_BYTES
                + length(job.spec().callback())
                + length(job.spec().key());
        for (Attempt attempt : job.attempts()) {
            bytes += ATTEMPT_BYTES + length(attempt.error());
        }
        return bytes;
    }

    private static int length(@Nullable String text) {
        return text == null ? 0 : text.length();
    }
}
