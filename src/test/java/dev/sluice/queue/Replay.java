package dev.sluice.queue;

import static dev.sluice.job.Samples.REPLICA;
import static dev.sluice.job.Samples.START;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.job.Job;
import dev.sluice.job.Outcome;
import dev.sluice.job.Progress;
import dev.sluice.job.Refusal;
import dev.sluice.job.State;
import dev.sluice.job.Token;
import dev.sluice.queue.Commit.Step;
import dev.sluice.queue.claim.Dispatch;
import dev.sluice.queue.claim.Worker;
import dev.sluice.queue.ledger.Demand;
import dev.sluice.queue.ledger.History;
import dev.sluice.queue.ledger.Ledger;
import dev.sluice.queue.ledger.LedgerRules;
import dev.sluice.queue.ledger.Room;
import dev.sluice.queue.ledger.SeededRules;
import dev.sluice.queue.ledger.Transition;
import dev.sluice.store.JobStore;
import dev.sluice.store.StoredQueue;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Plays a history on one store through the real rules, on a clock of its own, and has every commit audited. */
final class Replay {
    static final Duration KEEP_SUCCEEDED = Duration.ofMillis(500);
    static final Duration KEEP_FAILED = Duration.ofSeconds(2);

    /** @param live whether it is under a claim that still holds, or under any that was ever made */
    record Report(int pick, boolean live, Progress progress, Outcome outcome) {}

    private static final class RollBack extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    private final LedgerRules rules = SeededRules.create();
    private final Dispatch dispatch = new Dispatch(REPLICA);
    private final List<String> jobs = new ArrayList<>();
    private final List<String> batches = new ArrayList<>();
    private final List<Token> claims = new ArrayList<>();
    private final JobStore store;
    private Audit audit = new Audit();
    private Instant now = START;
    private Contents contents;

    Replay(JobStore store) {
        this.store = store;
        contents = store.read(tables -> Contents.of(tables, jobs, List.of()));
    }

    Contents contents() {
        return contents;
    }

    /** Gives each step's answer, then the transitions. */
    List<Object> play(Commit commit) {
        now = now.plusMillis(commit.afterMillis());
        List<Object> answers = new ArrayList<>();
        List<Transition> transitions = List.of();
        Audit before = audit.copy();
        try {
            transitions = store.write(transaction -> apply(commit, new Ledger(transaction, now, rules), answers));
        } catch (RollBack asked) {
            audit = before;
        }
        transitions.forEach(this::remember);
        List<Job> changed = transitions.stream().map(Transition::after).toList();
        contents = store.read(tables -> Contents.of(tables, jobs, changed));
        contents.checkAgainstARecount();
        audit.committed(contents, now);
        answers.add(transitions);
        return answers;
    }

    Object admit(Ledger ledger, Entry<?> entry) {
        Optional<?> replayed = entry.withoutRoom(ledger);
        if (replayed.isPresent()) {
            return replayed;
        }
        Room.Shortage shortage = ledger.room().shortage(entry.demand());
        return shortage != null ? shortage : entry.enter(ledger);
    }

    Object claim(Ledger ledger, int slots) {
        List<Job> claimed = Worker.claim(dispatch, ledger, slots);
        assertThat(claimed).hasSizeLessThanOrEqualTo(slots);
        audit.follow(ledger);
        if (claimed.size() < slots) {
            audit.checkThatNothingElseCouldStart(ledger);
        }
        return claimed;
    }

    Object report(Ledger ledger, Report report) {
        Token token = pick(report.live() ? audit.liveClaims() : claims, report.pick());
        boolean stale = !audit.liveClaims().contains(token);
        Optional<Job> before = ledger.job(token.job());
        Worker.report(ledger, token, report.progress(), report.outcome());
        if (stale) {
            assertThat(ledger.job(token.job()))
                    .as("after a report under a stale token")
                    .isEqualTo(before);
        }
        return ledger.job(token.job());
    }

    Object cancel(Ledger ledger, int pick) {
        return ledger.job(pick(jobs, pick)).map(job -> ledger.change(job, job.cancelled(now)));
    }

    Object retry(Ledger ledger, int pick) {
        return ledger.job(pick(jobs, pick)).map(job -> {
            Room.Shortage shortage = job.state().isFinal() ? ledger.room().shortage(Demand.toReopen(job.spec())) : null;
            return shortage != null ? shortage : ledger.change(job, job.retried(now));
        });
    }

    Object cancelBatch(Ledger ledger, int pick) {
        return Batches.members(ledger, pick(batches, pick), null).stream()
                .filter(member -> !member.state().isFinal())
                .map(member -> ledger.change(member, member.cancelled(now)))
                .toList();
    }

    Object retryBatch(Ledger ledger, int pick) {
        List<Job> failed = Batches.members(ledger, pick(batches, pick), State.FAILED);
        Jobs.retryThoseThatFit(ledger, failed);
        return failed;
    }

    Object recover(Ledger ledger) {
        return ledger.tables().jobs().abandoned("the next process", now).stream()
                .sorted(Comparator.comparingLong(Job::seq))
                .map(job -> ledger.end(job, new Outcome.Lost()))
                .toList();
    }

    Object forget(Ledger ledger, int limit) {
        return History.forget(ledger, now.minus(KEEP_SUCCEEDED), now.minus(KEEP_FAILED), limit);
    }

    Object configure(Ledger ledger, StoredQueue queue) {
        audit.rateWasSet(queue.name());
        return ledger.queues().save(queue);
    }

    private List<Transition> apply(Commit commit, Ledger ledger, List<Object> answers) {
        for (Step step : commit.steps()) {
            try {
                answers.add(step.action().apply(this, ledger));
            } catch (Refusal refusal) {
                answers.add(refusal.getMessage());
            }
            audit.follow(ledger);
        }
        ledger.close();
        if (commit.rolledBack()) {
            throw new RollBack();
        }
        return ledger.transitions();
    }

    private void remember(Transition transition) {
        Job job = transition.after();
        if (transition.before() == null) {
            jobs.add(job.id());
        }
        if (job.batch() != null && !batches.contains(job.batch())) {
            batches.add(job.batch());
        }
        if (job.state() == State.RUNNING) {
            claims.add(job.token());
        }
    }

    private static <T> T pick(List<T> all, int pick) {
        if (all.isEmpty()) {
            throw Refusal.notFound("there is none yet");
        }
        return all.get(all.size() - 1 - pick % all.size());
    }
}
