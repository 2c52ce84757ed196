package dev.sluice.job;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * A stored job and its legal transitions, with {@link AttemptEnd} for those out of running. Each gives the next value and changes nothing.
 *
 * @param seq the sequence number in its id
 * @param spent the attempts that count against the retry policy since the job was submitted or reopened
 * @param attempts the first and the latest few. The store keeps those between apart, so that they slow no change
 * @param upstream null unless it comes after other steps of a workflow. A job that is blocked without it waits for the
 *     running job that has its unique name
 */
public record Job(
        long seq,
        String id,
        JobSpec spec,
        @Nullable String batch,
        Instant createdAt,
        State state,
        Instant runAt,
        @Nullable Instant finishedAt,
        int spent,
        List<Attempt> attempts,
        @Nullable Owner owner,
        @Nullable Progress progress,
        @Nullable String error,
        @Nullable Upstream upstream,
        StepLog steps,
        LogEnd logEnd) {

    public static Job accepted(
            String id, JobSpec spec, @Nullable String batch, Instant due, @Nullable Upstream upstream, Instant now) {
        State state = upstream == null ? waitingFor(due, now) : State.BLOCKED;
        return new Job(
                Ids.seq(id),
                id,
                spec,
                batch,
                now,
                state,
                due,
                null,
                0,
                List.of(),
                null,
                null,
                null,
                upstream,
                StepLog.NONE,
                LogEnd.NONE);
    }

    /** About the size of its row. */
    public long bytes() {
        return spec.textBytes() + steps.textBytes() + Attempt.bytes(attempts) + (error == null ? 0 : error.length());
    }

    /** The latest claim. It is attempt 0 before the first. */
    public Claim claim() {
        return attempts.isEmpty()
                ? new Claim(id, 0, Claim.NO_SECRET, spec.queue())
                : new Claim(id, lastAttempt().number(), lastAttempt().secret(), spec.queue());
    }

    /** Whether it runs under this claim. A replica's claim that a damaged row has lost still holds, or nothing would end it. */
    public boolean isHeld(Claim claim) {
        return state == State.RUNNING
                && (claim().equals(claim)
                        || (spec.options().damage() != null && lease() == null && claim().secret() == Claim.NO_SECRET));
    }

    public Attempt lastAttempt() {
        return attempts.get(attempts.size() - 1);
    }

    public @Nullable Lease lease() {
        return owner == null ? null : owner.lease();
    }

    /** Whether its handler has answered, and left the outcome to someone outside. */
    public boolean isDeferred() {
        return lease() != null && lastAttempt().worker() == null;
    }

    /** Since when a queued job has waited. A {@code runAt} in the past does not make it older than it is. */
    public Instant waitingSince() {
        return runAt.isAfter(createdAt) ? runAt : createdAt;
    }

    public boolean isSkipped() {
        return upstream != null && upstream.skipped();
    }

    public Parents parents() {
        return spec.options().parents();
    }

    /** Whether that one has started it, or found it by its unique name, and may yet join it. */
    public boolean isChildOf(Job other) {
        return parents().joiners().contains(other.seq);
    }

    public boolean hasExpired(Instant now) {
        Instant expiry = expiry();
        return expiry != null && !expiry.isAfter(now);
    }

    /** When the passing of time alone changes it: it falls due, expires, or loses its lease. */
    public @Nullable Instant wakeAt() {
        Instant expiry = expiry();
        Lease lease = lease();
        return switch (state) {
            case BLOCKED, QUEUED -> expiry;
            case SCHEDULED -> expiry != null && expiry.isBefore(runAt) ? expiry : runAt;
            case RUNNING -> lease == null ? null : lease.end();
            case SUSPENDED -> steps.waits().isEmpty() ? runAt : steps.firstTimer();
            case SUCCEEDED, FAILED, CANCELLED -> null;
        };
    }

    public Job due() {
        expect(State.SCHEDULED);
        return waiting(runAt, runAt, spent, attempts, error);
    }

    /** What it was suspended for has happened. */
    public Job woken(Instant now) {
        expect(State.SUSPENDED);
        return waiting(now, now, spent, attempts, null);
    }

    public Job claimed(Owner by, long secret, Instant now) {
        expect(State.QUEUED);
        List<Attempt> history = new ArrayList<>(attempts);
        String worker = by.lease() == null ? null : by.name();
        history.add(new Attempt(claim().attempt() + 1, now, null, null, null, worker, secret, ClaimStatus.HELD));
        return moved(State.RUNNING, runAt, null, spent + 1, history, null, error)
                .ownedBy(by, null);
    }

    public Job progressed(@Nullable Progress latest) {
        return latest == null ? this : running(lease(), latest);
    }

    public Job leased(Lease lease) {
        return running(lease, progress);
    }

    /** An entry has been stored. That is headway, so its attempts begin again, and it shows that the job has started. */
    public Job stepped(StepLog log) {
        if (state != State.RUNNING) {
            return with(log);
        }
        Lease lease = lease();
        return with(log)
                .moved(state, runAt, null, 1, attempts, null, error)
                .ownedBy(new Owner(requireNonNull(owner).name(), lease == null ? null : lease.started()), progress);
    }

    /**
     * Ends the running attempt.
     *
     * @param claim what the holder of the attempt's claim is told from now on
     */
    public Job ended(Outcome outcome, ClaimStatus claim, Instant now, RandomGenerator random) {
        expect(State.RUNNING);
        return new AttemptEnd(this, claim, now).by(outcome, random);
    }

    public Job cancelled(Instant now) {
        return switch (state) {
            case CANCELLED -> this;
            case BLOCKED, SCHEDULED, QUEUED, SUSPENDED -> finished(State.CANCELLED, now, attempts, error);
            case RUNNING -> new AttemptEnd(this, ClaimStatus.CANCELLED, now).byCancel();
            case SUCCEEDED, FAILED ->
                throw Refusal.wrongState("the job has already " + state.label() + ", so it cannot be cancelled");
        };
    }

    /** A job that waits, and whose work turns out to be done. */
    public Job completed(Instant now) {
        return finished(State.SUCCEEDED, now, attempts, null);
    }

    /**
     * A queued job in another queue, where it has all its attempts again. A unique name stays behind.
     *
     * @param since from when it counts as waiting there
     */
    public Job transferred(JobSpec there, Instant since) {
        expect(State.QUEUED);
        return with(there.with(there.options().withoutUnique()), upstream).waiting(since, since, 0, attempts, error);
    }

    public Job expired(Instant now) {
        String why = "it expired at " + spec.options().expiresAt() + ", before an attempt could start";
        return finished(State.CANCELLED, now, attempts, why);
    }

    /** A job that waits, and that no attempt could run. */
    public Job unrunnable(String why, Instant now) {
        return finished(State.FAILED, now, attempts, Errors.storable(why));
    }

    /** Adds to the error of a job that has ended. */
    public Job noting(String trouble) {
        String why = Errors.storable(error == null ? trouble : trouble + "; " + error);
        return finished(state, requireNonNull(finishedAt), attempts, why);
    }

    /** A retry by hand: a failed or cancelled job gets all its attempts again, and one that waits runs now. */
    public Job retried(Instant now) {
        if (upstream != null && state.isUnsuccessful()) {
            upstream.checkReopen(!attempts.isEmpty());
        }
        Instant expiry = spec.options().expiresAt();
        Job unexpired =
                expiry != null && !expiry.isAfter(now) ? with(spec.options().withExpiry(null)) : this;
        return switch (state) {
            case FAILED, CANCELLED ->
                unexpired.waiting(now, now, 0, attempts, null).following(upstream, "", now);
            case SCHEDULED, SUSPENDED -> waiting(now, now, spent, attempts, error);
            case BLOCKED, QUEUED, RUNNING, SUCCEEDED ->
                throw Refusal.wrongState("the job's state is " + state.label()
                        + "; only a failed, cancelled, scheduled or suspended job can be retried");
        };
    }

    /**
     * Follows a change in the steps that it comes after. They bind it until its first attempt, unless one was deleted.
     *
     * @param cause what the step that changed did, for the error of a job that is skipped
     */
    public Job following(@Nullable Upstream earlier, String cause, Instant now) {
        if (earlier == null
                || (!attempts.isEmpty() && (earlier.deleted() == null || state == State.RUNNING))
                || (state.isFinal() && !isSkipped())) {
            return with(spec, earlier);
        }
        Job step = with(spec, earlier.withSkipped(earlier.verdict() == Upstream.Verdict.SKIP));
        return switch (earlier.verdict()) {
            case WAIT -> step.blocked();
            case RUN -> step.unblocked(now);
            case SKIP ->
                isSkipped() ? step : step.finished(State.CANCELLED, now, attempts, Errors.skipped(earlier, cause));
        };
    }

    /** Takes what a newer job of the same unique name asks for, and keeps its own place. */
    public Job updatedTo(JobSpec newer, Instant due, Instant now) {
        JobOptions own = spec.options();
        JobSpec inPlace = newer.with(newer.options()
                .asStep(own.name(), own.next())
                .withSchedule(own.schedule())
                .with(own.parents()));
        return with(inPlace, upstream).waiting(due, now, spent, attempts, null);
    }

    /** Once a newer input has replaced it, it waits for no further attempt. */
    public Job cancelledIfReplaced(Instant now) {
        String newer = spec.options().replacedBy();
        return newer == null || state.isFinal() || state == State.RUNNING
                ? this
                : finished(State.CANCELLED, now, attempts, Errors.replaced(newer));
    }

    public Job blocked() {
        return moved(State.BLOCKED, runAt, null, spent, attempts, null, null);
    }

    public Job unblocked(Instant now) {
        return waiting(runAt.isAfter(now) ? runAt : now, now, spent, attempts, null);
    }

    public Job withoutCallback() {
        return with(spec.withoutCallback(), upstream);
    }

    public Job with(JobOptions options) {
        return with(spec.with(options), upstream);
    }

    public Job with(Parents others) {
        return with(spec.options().with(others));
    }

    public Job with(StepLog log) {
        return with(spec, batch, attempts, upstream, log);
    }

    public Job with(LogEnd end) {
        return new Job(
                seq,
                id,
                spec,
                batch,
                createdAt,
                state,
                runAt,
                finishedAt,
                spent,
                attempts,
                owner,
                progress,
                error,
                upstream,
                steps,
                end);
    }

    public Job with(JobSpec other) {
        return with(other, upstream);
    }

    public Job withAttempts(List<Attempt> all) {
        return with(spec, batch, all, upstream, steps);
    }

    public Job inBatch(@Nullable String other) {
        return with(spec, other, attempts, upstream, steps);
    }

    /** A function that has begun to store its steps is never cut off half-way for its age. */
    private @Nullable Instant expiry() {
        return steps.entries() > 0 ? null : spec.options().expiresAt();
    }

    private Job running(@Nullable Lease lease, @Nullable Progress latest) {
        expect(State.RUNNING);
        return ownedBy(new Owner(requireNonNull(owner).name(), lease), latest);
    }

    private Job ownedBy(Owner by, @Nullable Progress latest) {
        return new Job(
                seq, id, spec, batch, createdAt, state, runAt, null, spent, attempts, by, latest, error, upstream,
                steps, logEnd);
    }

    Job waiting(Instant due, Instant now, int counted, List<Attempt> history, @Nullable String why) {
        return moved(waitingFor(due, now), due, null, counted, history, null, why);
    }

    Job finished(State end, Instant now, List<Attempt> history, @Nullable String why) {
        return moved(end, runAt, now, spent, history, progress, why);
    }

    Job moved(
            State to,
            Instant due,
            @Nullable Instant end,
            int counted,
            List<Attempt> history,
            @Nullable Progress latest,
            @Nullable String why) {
        StepLog log = to == State.SUSPENDED ? steps : steps.awaiting(List.of());
        return new Job(
                seq, id, spec, batch, createdAt, to, due, end, counted, history, null, latest, why, upstream, log,
                logEnd);
    }

    private Job with(JobSpec to, @Nullable Upstream earlier) {
        return with(to, batch, attempts, earlier, steps);
    }

    private Job with(JobSpec to, @Nullable String in, List<Attempt> all, @Nullable Upstream earlier, StepLog log) {
        return new Job(
                seq,
                id,
                to,
                in,
                createdAt,
                state,
                runAt,
                finishedAt,
                spent,
                all,
                owner,
                progress,
                error,
                earlier,
                log,
                logEnd);
    }

    private void expect(State expected) {
        if (state != expected) {
            throw new IllegalStateException("job " + id + " is " + state.label() + ", not " + expected.label());
        }
    }

    private static State waitingFor(Instant due, Instant now) {
        return due.isAfter(now) ? State.SCHEDULED : State.QUEUED;
    }
}
