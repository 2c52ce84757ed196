package dev.sluice.engine.simulation;

import static dev.sluice.engine.simulation.Broken.require;

import dev.sluice.engine.Draft;
import dev.sluice.job.Ids;
import dev.sluice.job.Job;
import dev.sluice.job.JobSpec;
import dev.sluice.job.QueueOptions.Order;
import dev.sluice.job.State;
import dev.sluice.job.StepCall;
import dev.sluice.job.StepEntry;
import dev.sluice.job.StepEntry.Kind;
import dev.sluice.job.StepEntry.Status;
import dev.sluice.job.json.RawJson;
import dev.sluice.store.StoredKey;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;

/** A child is stored once with its entry, kept while a parent may join it, joined as it ended, and cancelled with its parent. */
final class ChildChecks {
    private ChildChecks() {}

    static void check(Change change) {
        List<StepEntry> written = change.written();
        for (StepEntry entry : written) {
            if (entry.kind() == Kind.START && change.callsFor(entry.id()).get(0) instanceof StepCall.Start start) {
                checkStart(change, entry, start.child().spec());
            } else if (entry.kind() == Kind.JOIN) {
                checkJoin(change, entry);
            }
        }
        for (Job child : change.added()) {
            Job parent = change.after().job(child.parents().first());
            require(
                    parent == null
                            || !change.isStartedChild(child)
                            || change.mayRetry(parent)
                            || written.stream()
                                    .anyMatch(start -> start.id().job() == parent.seq()
                                            && child.id().equals(start.child())),
                    "a child is stored once, with its entry",
                    child);
        }
        checkKept(change);
        checkCancels(change);
    }

    private static void checkStart(Change change, StepEntry start, JobSpec asked) {
        Job parent = change.after().jobs().get(start.id().job());
        boolean unique = asked.options().unique() != null;
        boolean ordered = asked.key() != null && change.after().order(StoredKey.Id.of(asked)) != Order.NONE;
        boolean edited = change.mayEdit(asked.queue());
        if (start.status() == Status.FAILED) {
            require(
                    unique || ordered || edited || !change.after().queues().containsKey(asked.queue()),
                    "a child is refused for a reason",
                    start);
        } else if (start.status() == Status.SUCCEEDED) {
            Job child = change.after().job(start.child());
            require(
                    unique
                            ? child == null || UniqueChecks.nameOf(asked).equals(UniqueChecks.nameOf(child.spec()))
                            : child != null
                                    && change.was(child) == null
                                    && Draft.markOf(asked).equals(Draft.markOf(child.spec()))
                                    && parent.id().equals(child.parents().first()),
                    "a start gives its child, or the job that has its name",
                    start);
            for (Job above = parent; above != null; above = waitingParent(change, above)) {
                require(
                        !(unique && UniqueChecks.nameOf(asked).equals(UniqueChecks.nameOf(above.spec())))
                                && !(ordered
                                        && !edited
                                        && StoredKey.Id.of(asked).equals(StoredKey.Id.of(above.spec()))),
                        "no child is stored behind a job that waits for it",
                        List.of(start, above));
            }
        }
    }

    /** Null unless it could join the child throughout this commit. */
    private static Job waitingParent(Change change, Job child) {
        Job parent = change.after().job(child.parents().first());
        return parent != null && !parent.state().isFinal() && !change.mayRetry(parent) && child.isChildOf(parent)
                ? parent
                : null;
    }

    private static void checkJoin(Change change, StepEntry join) {
        List<Job> before = join.awaits().stream().map(change.before()::job).toList();
        List<Job> after = join.awaits().stream().map(change.after()::job).toList();
        if (!join.isOver()) {
            require(
                    before.stream()
                            .anyMatch(child -> child != null && (!child.state().isFinal() || change.mayRetry(child))),
                    "a join waits no longer than its children run",
                    join);
            return;
        }
        require(
                after.stream().allMatch(child -> child == null || child.state().isFinal() || change.mayRetry(child)),
                "a join waits for all its children",
                join);
        if (join.status() == Status.FAILED) {
            require(
                    after.stream().anyMatch(child -> child == null || child.state() != State.SUCCEEDED),
                    "a join fails only if a child did not succeed",
                    join);
        } else if (!after.contains(null)) {
            StringJoiner results = new StringJoiner(",", "[", "]");
            after.forEach(child -> results.add(change.after()
                    .results()
                    .getOrDefault(child.seq(), RawJson.NULL)
                    .toString()));
            require(
                    after.stream().allMatch(child -> child.state() == State.SUCCEEDED)
                            && results.toString().equals(join.value().toString()),
                    "a join gives its children's results in order",
                    join);
        }
    }

    /** A parent that has failed or is cancelled may be retried, and so may yet join. */
    private static void checkKept(Change change) {
        Map<Long, Set<Long>> joiners = new HashMap<>();
        for (StepEntry start : change.after().steps().values()) {
            if (start.child() != null
                    && change.after().jobs().get(start.id().job()).state() != State.SUCCEEDED) {
                joiners.computeIfAbsent(Ids.seq(start.child()), absent -> new TreeSet<>())
                        .add(start.id().job());
            }
        }
        for (Job gone : change.deleted()) {
            require(
                    !joiners.containsKey(gone.seq()) || change.mayErase(gone),
                    "retention takes no child that a parent may join",
                    gone);
        }
        for (Job job : change.after().jobs().values()) {
            require(
                    job.parents().joiners().stream()
                            .sorted()
                            .toList()
                            .equals(List.copyOf(joiners.getOrDefault(job.seq(), Set.of()))),
                    "a child is held by the parents that may join it, and no others",
                    List.of(job, joiners));
        }
    }

    private static void checkCancels(Change change) {
        for (Job child : change.after()
                .where(job -> job.parents().first() != null && !job.state().isFinal())) {
            Job was = change.before().job(child.parents().first());
            if (was == null || was.state().isFinal() || change.mayRetry(child)) {
                continue;
            }
            Job parent = change.after().job(was.id());
            boolean cancelled = parent == null
                    ? was.state() != State.RUNNING && !change.mayRetry(was)
                    : parent.state() == State.CANCELLED;
            // A child whose start has been forgotten is on its own.
            boolean isOwn = (parent == null ? change.before() : change.after())
                    .entriesOf(was).stream().anyMatch(start -> Objects.equals(start.child(), child.id()));
            require(!cancelled || !isOwn, "a cancel reaches unfinished children", List.of(was, child));
        }
    }
}
