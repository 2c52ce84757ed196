package dev.sluice.engine.simulation;

import static dev.sluice.engine.Draft.json;
import static dev.sluice.engine.simulation.Broken.require;

import dev.sluice.engine.Draft;
import dev.sluice.engine.Replica;
import dev.sluice.engine.command.Command;
import dev.sluice.engine.command.SubmitBatch;
import dev.sluice.job.Attempt;
import dev.sluice.job.Batch;
import dev.sluice.job.Ids;
import dev.sluice.job.Job;
import dev.sluice.job.MessageJobs;
import dev.sluice.job.State;
import dev.sluice.job.json.RawJson;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** No job is lost or stored twice, an end is final, and only the holder of a claim writes to its attempt. */
final class JobChecks {
    /** The ids and marks of all that has ever been stored. */
    final Set<String> seen = new HashSet<>();

    /** The marks of the jobs whose submit was refused. */
    final Set<String> refused = new HashSet<>();

    /** The idempotency keys that have gone with what they made, and the marks of the batches sent again under them. */
    private final Set<String> forgotten = new HashSet<>();

    void check(Change change) {
        noteForgotten(change);
        for (Job was : change.before().jobs().values()) {
            require(change.after().jobs().containsKey(was.seq()) || change.mayDelete(was), "no job is lost", was);
        }
        Set<String> marks = new HashSet<>();
        for (Job job : change.after().jobs().values()) {
            String mark = Draft.markOf(job.spec());
            boolean redriven = mark.equals(MessageJobs.TYPE);
            require(
                    mark.startsWith(Replica.CALLBACK) || redriven || marks.add(mark) || forgotten.contains(mark),
                    "no job is stored twice",
                    job);
            Job was = change.was(job);
            if (!job.equals(was)) {
                seen.addAll(List.of(job.id(), mark));
                require(!refused.contains(mark), "a refused job is not stored", job);
                require(
                        redriven || json(mark).equals(change.after().inputs().get(job.seq())),
                        "a job has its own input",
                        job);
                if (was != null) {
                    checkEnd(change, was, job);
                    checkAttempts(change, was, job);
                }
            }
            checkParts(change, was, job);
        }
        change.after().batches().values().forEach(batch -> seen.add(batch.id()));
        checkCallbacks(change);
    }

    /** A member that replaced a job outside its batch outlives that batch's key. */
    private void noteForgotten(Change change) {
        change.before().idempotency().forEach((key, used) -> {
            if (!change.after().batches().containsKey(Ids.seq(used.target()))) {
                forgotten.add(key);
            }
        });
        for (Command<?> command : change.asked()) {
            if (command instanceof SubmitBatch again
                    && again.idempotency() != null
                    && forgotten.contains(again.idempotency().key())) {
                again.batch().jobs().forEach(job -> forgotten.add(Draft.markOf(job.spec())));
            }
        }
    }

    private static void checkEnd(Change change, Job was, Job job) {
        boolean same = was.state() == job.state() && Objects.equals(was.finishedAt(), job.finishedAt());
        if (was.state().isFinal()) {
            boolean reopens = was.state() != State.SUCCEEDED
                    && (change.mayRetry(was) || (was.isSkipped() && change.mayRetryAny()));
            require(same || reopens, "a job has one final state", List.of(was, job));
        } else if (job.state() == State.CANCELLED) {
            require(
                    change.mayCancel(job)
                            || change.mayCancelParentOf(job)
                            || change.after().hasExpired(job, change.now())
                            || job.isSkipped()
                            || UniqueChecks.wasReplaced(job),
                    "a job is cancelled for a reason",
                    job);
        } else if (job.state() == State.FAILED) {
            String error = job.lastAttempt().error();
            require(
                    Attempts.isPermanent(error)
                            || job.spent() == job.spec().retry().attempts(),
                    "a job fails only for good or when its attempts are spent",
                    job);
        }
        require(job.spent() >= 0 && job.spent() <= job.spec().retry().attempts(), "no job has too many attempts", job);
        require(
                Draft.markOf(job.spec()).equals(Draft.markOf(was.spec()))
                        || was.attempts().isEmpty()
                        || change.returned(job),
                "a job that has started is not replaced",
                List.of(was, job));
    }

    private static void checkAttempts(Change change, Job was, Job job) {
        List<Attempt> closed = was.attempts().stream()
                .filter(attempt -> attempt.endedAt() != null)
                .toList();
        require(
                (job.attempts().size() >= was.attempts().size() || change.returned(job))
                        && job.attempts().subList(0, closed.size()).equals(closed),
                "an attempt that has ended stays as it was",
                List.of(was, job));
        if (job.lease() != null && job.lease().ahead()) {
            require(
                    job.attempts().size() == 1 && job.spec().retry().attempts() > 1,
                    "only the first of several attempts is claimed ahead",
                    job);
        }
        long open = job.attempts().stream()
                .filter(attempt -> attempt.endedAt() == null)
                .count();
        require(open == (job.state() == State.RUNNING ? 1 : 0), "a job runs once at a time", job);
        change.ended(job)
                .filter(attempt -> !MessageJobs.isMessage(job) && attempt.paused() == null)
                .ifPresent(attempt -> {
                    String error = attempt.error();
                    String claim = was.claim().text();
                    if (error == null) {
                        require(
                                json(claim).equals(change.after().results().get(job.seq())),
                                "no stale result is taken",
                                job);
                    } else if (error.startsWith(Attempts.RETRYABLE) || error.startsWith(Attempts.PERMANENT)) {
                        require(error.endsWith(claim), "no stale failure is taken", job);
                    } else if (error.contains("was lost") && was.lease() != null) {
                        require(!was.lease().until().isAfter(change.now()), "a lease holds until its end", was);
                    }
                });
    }

    private static void checkParts(Change change, Job was, Job job) {
        RawJson checkpoint = change.after().checkpoints().get(job.seq());
        if (!Objects.equals(checkpoint, change.before().checkpoints().get(job.seq()))) {
            require(
                    was.state() == State.RUNNING && json(was.claim().text()).equals(checkpoint),
                    "no stale checkpoint is taken",
                    job);
        }
        if (was != null && was.state() == State.SUCCEEDED) {
            require(
                    Objects.equals(
                            change.before().results().get(job.seq()),
                            change.after().results().get(job.seq())),
                    "a result stands",
                    job);
        }
    }

    /** A retry can end and reopen a job within one commit, which leaves no trace to count by. */
    private static void checkCallbacks(Change change) {
        if (change.mayRetryAny()) {
            return;
        }
        List<String> made =
                change.added().stream().map(job -> Draft.markOf(job.spec())).toList();
        for (Job job : change.after().where(job -> job.spec().callback() != null)) {
            boolean ends = job.state().isFinal()
                    && (change.was(job) == null || !change.was(job).state().isFinal());
            require(
                    Collections.frequency(made, Replica.CALLBACK + job.id()) == (ends ? 1 : 0),
                    "a job's end makes one callback",
                    job);
        }
        for (Batch batch : change.after().batches().values()) {
            Batch was = change.before().batches().get(batch.seq());
            boolean ends = batch.callback() != null && batch.isFinished() && (was == null || !was.isFinished());
            require(
                    Collections.frequency(made, Replica.CALLBACK + batch.id()) == (ends ? 1 : 0),
                    "a batch's end makes one callback",
                    batch);
        }
    }
}
