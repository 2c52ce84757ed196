package dev.sluice.engine.state;

import static java.util.Objects.requireNonNull;

import dev.sluice.job.Batch;
import dev.sluice.job.Ids;
import dev.sluice.job.Job;
import dev.sluice.job.JobSpec;
import dev.sluice.job.Names;
import dev.sluice.job.NewBatch;
import dev.sluice.job.NewJob;
import dev.sluice.job.Parents;
import dev.sluice.job.Policy;
import dev.sluice.job.Refusal;
import dev.sluice.job.Upstream;
import dev.sluice.store.Backlog;
import dev.sluice.store.EdgeTable;
import dev.sluice.store.StoredKey;
import dev.sluice.store.StoredType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Stores new jobs: it gives them their type's defaults, leaves out duplicates, and links the steps of a workflow. */
public final class Intake {
    /** More numbers are drawn only once the jobs fit, since a command that waits for room is tried many times. */
    private static final int SEQS_DRAWN_AHEAD = 100;

    private final Commit commit;

    Intake(Commit commit) {
        this.commit = commit;
    }

    public static Set<String> queuesOf(List<NewJob> jobs) {
        return jobs.stream().map(job -> job.spec().queue()).collect(Collectors.toSet());
    }

    public void prefetch(List<NewJob> jobs) {
        for (NewJob job : jobs) {
            JobSpec spec = job.spec();
            commit.prefetchKey(StoredKey.Id.of(spec));
            if (!commit.environment.isBuiltIn(spec.type()) && Names.isName(spec.type())) {
                commit.rows.types.prefetch(spec.type());
            }
            commit.moves.names.prefetch(spec, job.replaces());
        }
        commit.rows.expectSeqs(jobs.size() <= SEQS_DRAWN_AHEAD ? jobs.size() : 0);
    }

    /**
     * Refuses jobs whose type or queue is unknown, or that could never run in their queue, and says what room the others need. It changes nothing.
     *
     * @param list the field that holds them, for a refusal; null for a job on its own
     */
    public Demand check(List<NewJob> jobs, @Nullable String list) {
        return check(jobs, list, null);
    }

    Demand check(List<NewJob> jobs, @Nullable String list, @Nullable Job parent) {
        Demand demand = new Demand();
        Map<Backlog.Unique, JobSpec> taken = new HashMap<>();
        for (int i = 0; i < jobs.size(); i++) {
            NewJob job = jobs.get(i);
            try {
                completed(job);
                job.queueCheck()
                        .against(commit.queue(job.spec().queue()).settings().options());
            } catch (Refusal refusal) {
                throw list == null ? refusal : refusal.at(list + "[" + i + "]");
            }
            commit.queue(job.spec().queue()).require(Refusal.Reason.INVALID);
            addTo(demand, job, parent, taken);
        }
        return demand;
    }

    /** @param taken what the unique names stand for, after the jobs that came with this one */
    private void addTo(Demand demand, NewJob job, @Nullable Job parent, Map<Backlog.Unique, JobSpec> taken) {
        JobSpec spec = job.spec();
        String unique = spec.options().unique();
        if (unique == null) {
            demand.add(spec, job.bytes());
            return;
        }
        Backlog.Unique name = new Backlog.Unique(spec.queue(), unique);
        JobSpec holder = taken.containsKey(name)
                ? taken.get(name)
                : commit.moves
                        .names
                        .standIn(job, parent)
                        .or(() -> commit.moves.names.displaced(job))
                        .map(Job::spec)
                        .orElse(null);
        if (holder == null) {
            demand.add(spec, job.bytes());
        } else if (job.replaces() && !holder.keyOrNone().equals(spec.keyOrNone())) {
            demand.addToKey(spec);
        }
        if (holder == null || job.replaces()) {
            taken.put(name, spec);
        }
    }

    /** Stores a job that has been checked and has its room. For a duplicate it gives the job that has the name. */
    public Job add(NewJob job) {
        return add(job, null);
    }

    /** The same, with an id that was drawn for it earlier. */
    public Job add(NewJob job, @Nullable String reserved) {
        return add(List.of(job), reserved == null ? newIds(1) : List.of(reserved), null, null)
                .get(0);
    }

    /** Stores a batch, and gives a job for each that was sent. */
    public Stored add(NewBatch request) {
        commit.rows.expectSeqs(1);
        Batch empty = Batch.empty(
                newId(), request.callback(), request.jobs().get(0).spec().queue(), commit.now());
        commit.rows.batches.put(empty.seq(), empty);
        List<Job> jobs = add(request.jobs(), newIds(request.jobs().size()), empty.id(), null);
        Batch batch = commit.batch(empty.id()).orElseThrow();
        if (batch.isFinished()) {
            commit.moves.endings.finished(batch, null);
        }
        return new Stored(batch, jobs);
    }

    public record Stored(Batch batch, List<Job> jobs) {}

    /**
     * Stores a running job's children. They join its batch, and the steps that come after it wait for them too, or for the
     * jobs that stand in for them.
     */
    void spawn(Job parent, List<NewJob> children) {
        List<String> ids = newIds(children.size());
        List<Job> stored = add(
                children.stream()
                        .map(child -> child.with(child.spec()
                                .with(child.spec().options().with(Parents.spawning(parent)))
                                .in(parent.spec().trace())))
                        .toList(),
                ids,
                parent.batch(),
                parent);
        Map<Long, Job> byPlace = new LinkedHashMap<>();
        for (int i = 0; i < ids.size(); i++) {
            byPlace.put(Ids.seq(ids.get(i)), stored.get(i));
        }
        commit.moves.workflows.awaitToo(parent.spec().options().next(), byPlace);
    }

    /** Gives a job for each that was sent. A duplicate leaves its id unused. */
    private List<Job> add(List<NewJob> jobs, List<String> ids, @Nullable String batch, @Nullable Job parent) {
        List<Long> inherited =
                parent == null ? List.of() : parent.spec().options().next();
        Map<String, List<Long>> next = link(jobs, ids);
        List<Job> stored = new ArrayList<>(jobs.size());
        for (int i = 0; i < jobs.size(); i++) {
            NewJob job = jobs.get(i);
            JobSpec spec = completed(job);
            String name = spec.options().name();
            List<Long> after = name == null ? inherited : next.getOrDefault(name, inherited);
            Optional<Job> standIn = commit.moves.names.standIn(job, parent);
            Job added = standIn.isPresent()
                    ? merge(standIn.get(), job, spec)
                    : insert(
                            ids.get(i),
                            job,
                            after.isEmpty() ? spec : spec.with(spec.options().asStep(name, after)),
                            batch);
            if (job.replaces()) {
                commit.moves.names.replaceOthers(added, parent);
                // It may have taken over the steps that waited for those.
                added = commit.job(added.seq()).orElseThrow();
            }
            stored.add(added);
        }
        return stored;
    }

    /** Stores the edges of a workflow, and gives the steps that come after each name. */
    private Map<String, List<Long>> link(List<NewJob> jobs, List<String> ids) {
        Map<String, List<Long>> next = new HashMap<>();
        Map<String, Long> byName = new HashMap<>();
        for (int i = 0; i < jobs.size(); i++) {
            String name = jobs.get(i).spec().options().name();
            if (name != null) {
                byName.put(name, Ids.seq(ids.get(i)));
            }
        }
        for (int i = 0; i < jobs.size(); i++) {
            NewJob.After after = jobs.get(i).after();
            for (String name : after == null ? List.<String>of() : after.names()) {
                long step = Ids.seq(ids.get(i));
                next.computeIfAbsent(name, absent -> new ArrayList<>()).add(step);
                long earlier = requireNonNull(byName.get(name));
                commit.rows.newEdges.add(new EdgeTable.Edge(step, earlier, earlier, name));
            }
        }
        return next;
    }

    private Job insert(String id, NewJob request, JobSpec spec, @Nullable String batch) {
        NewJob.After after = request.after();
        Upstream upstream =
                after == null ? null : Upstream.of(after.when(), after.names().size());
        Job job = commit.moves.names.inTurn(
                Job.accepted(id, spec, batch, request.due().from(commit.now()), upstream, commit.now()));
        commit.rows.payloads.add(job.seq(), request.payload());
        commit.grew(request.bytes());
        commit.moves.add(job);
        return job;
    }

    private Job merge(Job holder, NewJob newer, JobSpec spec) {
        if (!newer.replaces()) {
            return holder;
        }
        commit.rows.payloads.put(holder.seq(), newer.payload());
        Job updated = holder.updatedTo(spec, newer.due().from(commit.now()), commit.now());
        return commit.moves.change(holder, commit.moves.names.inTurn(updated));
    }

    /** Fills in what only the store knows: a declared type's defaults, and the time. */
    private JobSpec completed(NewJob job) {
        JobSpec spec = job.spec();
        if (!commit.environment.isBuiltIn(spec.type())) {
            StoredType type = Names.isName(spec.type()) ? commit.rows.types.get(spec.type()) : null;
            if (type == null) {
                throw Unknown.type(
                        commit.stored(), commit.environment.builtInTypes(), spec.type(), Refusal.Reason.INVALID);
            }
            spec = type.policy().equals(Policy.NONE)
                    ? spec
                    : spec.with(job.policy().over(type.policy()));
        }
        if (job.due().time() != null && job.due().time().isAfter(commit.now())) {
            spec = spec.with(spec.options().asTimed());
        }
        NewJob.Moment expires = job.expires();
        return expires == null ? spec : spec.with(spec.options().withExpiry(expires.from(commit.now())));
    }

    private List<String> newIds(int count) {
        commit.rows.expectSeqs(count > SEQS_DRAWN_AHEAD ? count : 0);
        return Stream.generate(this::newId).limit(count).toList();
    }

    private String newId() {
        return Ids.of(commit.nextSeq(), commit.environment.random());
    }
}
