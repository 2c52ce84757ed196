package dev.sluice.engine.state;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.job.Conclusion;
import dev.sluice.job.Errors;
import dev.sluice.job.Job;
import dev.sluice.job.JobSpec;
import dev.sluice.job.Names;
import dev.sluice.job.NewJob;
import dev.sluice.job.Refusal;
import dev.sluice.job.State;
import dev.sluice.store.Backlog;
import dev.sluice.store.Backlog.Unique;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rule of {@code unique}, which every way into an unfinished state passes. A name has one job that may start or runs.
 * While that one runs, one more can be blocked behind it. A job that a newer input has replaced never starts again.
 */
final class UniqueNames {
    private final Commit commit;

    /** The jobs that this commit has changed, since a query does not see that. */
    private final Map<Unique, Set<Long>> changed = new HashMap<>();

    UniqueNames(Commit commit) {
        this.commit = commit;
    }

    /** @param withEnded whether its failed and cancelled jobs matter too */
    void prefetch(JobSpec job, boolean withEnded) {
        Unique.of(job).filter(name -> Names.isName(name.queue())).ifPresent(name -> {
            commit.rows.named.prefetch(name);
            if (withEnded) {
                commit.rows.unsuccessful.prefetch(name);
            }
        });
    }

    void note(Job job) {
        Unique.of(job.spec())
                .ifPresent(name ->
                        changed.computeIfAbsent(name, absent -> new HashSet<>()).add(job.seq()));
    }

    Optional<Job> holder(Unique name) {
        return newestFirst(name, commit.rows.named)
                .filter(job -> !job.state().isFinal())
                .findFirst();
    }

    /**
     * The job that stands in for a new one. One that has started cannot take a newer input.
     *
     * @param parent the job that spawns it, which is about to give its own name up
     */
    Optional<Job> standIn(NewJob job, @Nullable Job parent) {
        if (job.spec().options().unique() == null) {
            return Optional.empty();
        }
        return unfinished(job.spec())
                .filter(holder -> !isSame(holder, parent) && replacement(holder) == null)
                .findFirst()
                .filter(holder -> !job.replaces() || holder.attempts().isEmpty());
    }

    /**
     * The job that a newer input would cancel at once, and so take the place of. A suspended one has none, and a callback would
     * take that place first.
     */
    Optional<Job> displaced(NewJob job) {
        return unfinished(job.spec())
                .findFirst()
                .filter(old -> job.replaces()
                        && old.state() != State.RUNNING
                        && old.state() != State.SUSPENDED
                        && old.spec().callback() == null);
    }

    /** A job that is new, or has a new input, as it may be stored. */
    Job inTurn(Job job) {
        return job.spec().options().unique() != null
                        && unfinished(job.spec()).anyMatch(holder -> holder.state() == State.RUNNING)
                ? job.blocked()
                : job;
    }

    /** Makes every other job of its name give way to it, but for a parent that is about to succeed. */
    void replaceOthers(Job newest, @Nullable Job parent) {
        Stream.concat(unfinished(newest.spec()), unsuccessful(newest.spec()).filter(old -> replacement(old) == null))
                .filter(old -> old.seq() != newest.seq() && !isSame(old, parent))
                .toList()
                .forEach(found -> {
                    Job old = commit.job(found.seq()).orElseThrow();
                    Job marked = commit.moves.change(
                            old, old.with(old.spec().options().withReplacement(newest.id())));
                    KeyState key =
                            commit.queue(old.spec().queue()).key(old.spec().keyOrNone());
                    key.control(key.rules().afterMove(marked));
                });
    }

    /** What a change comes to. The steps that wait for a job which gives way wait for the newer one instead. */
    Job decide(Job before, Job after) {
        if (replacement(after) == null) {
            return after;
        }
        Job job = after.cancelledIfReplaced(commit.now());
        if (before.state().isFinal() || !Conclusion.of(job).isSetback()) {
            return job;
        }
        return unfinished(job.spec())
                .filter(holder -> holder.seq() != job.seq())
                .findFirst()
                .map(newer -> commit.moves.workflows.handOver(job, newer))
                .orElse(job);
    }

    /** Lets the job that was blocked behind one that has stopped running go on. */
    void release(Job stopped) {
        List<Job> holders = stopped.spec().options().unique() == null
                ? List.of()
                : unfinished(stopped.spec()).toList();
        if (holders.size() == 1 && holders.get(0).state() == State.BLOCKED) {
            commit.moves.change(holders.get(0), holders.get(0).unblocked(commit.now()));
        }
    }

    /**
     * Refuses to reopen a job whose name is taken.
     *
     * @param reopenedToo the jobs that are retried together with it, of which only the newest can have the name
     */
    void checkReopen(Job job, Predicate<Job> reopenedToo) {
        List<Job> later = unsuccessful(job.spec())
                .filter(other -> other.seq() > job.seq())
                .toList();
        // Only the latest few are marked. What has replaced one of those has replaced all before it.
        Stream.concat(Stream.of(job), later.stream())
                .map(UniqueNames::replacement)
                .filter(newer -> newer != null && !newer.equals(job.id()))
                .findFirst()
                .ifPresent(newer -> {
                    throw Refusal.wrongState("the job cannot run again: " + Errors.replaced(requireNonNull(newer)));
                });
        unfinished(job.spec()).findFirst().ifPresent(holder -> {
            throw taken(holder, "is unfinished; wait for it, or cancel it");
        });
        boolean moreUnseen = reopenedToo.test(job) && later.size() >= Backlog.UNSUCCESSFUL;
        later.stream()
                .filter(other -> moreUnseen || reopenedToo.test(other))
                .findFirst()
                .ifPresent(other -> {
                    throw taken(other, "is newer; only the newest job of a name is reopened");
                });
    }

    private static @Nullable String replacement(Job job) {
        return job.spec().options().replacedBy();
    }

    private static boolean isSame(Job job, @Nullable Job other) {
        return other != null && other.seq() == job.seq();
    }

    private static Refusal taken(Job by, String why) {
        return Refusal.wrongState("the job " + by.id() + " has the same unique name, \""
                + by.spec().options().unique() + "\", and " + why);
    }

    private Stream<Job> unfinished(JobSpec like) {
        return newestFirst(like, commit.rows.named).filter(job -> !job.state().isFinal());
    }

    private Stream<Job> unsuccessful(JobSpec like) {
        return newestFirst(like, commit.rows.unsuccessful)
                .filter(job -> job.state().isUnsuccessful());
    }

    private Stream<Job> newestFirst(JobSpec like, Rows<Unique, List<Job>> query) {
        Unique name = Unique.of(like).orElse(null);
        return name == null ? Stream.empty() : newestFirst(name, query);
    }

    private Stream<Job> newestFirst(Unique name, Rows<Unique, List<Job>> query) {
        Set<Long> seqs = new TreeSet<>(Comparator.reverseOrder());
        commit.adopt(requireNonNullElse(query.get(name), List.of())).forEach(job -> seqs.add(job.seq()));
        seqs.addAll(changed.getOrDefault(name, Set.of()));
        return seqs.stream()
                .flatMap(seq -> commit.job(seq).stream())
                .filter(job -> Unique.of(job.spec()).equals(Optional.of(name)));
    }
}
