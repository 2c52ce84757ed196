package dev.sluice.queue.claim;

import dev.sluice.job.Job;
import dev.sluice.job.Outcome;
import dev.sluice.job.Progress;
import dev.sluice.job.Refusal;
import dev.sluice.job.Token;
import dev.sluice.queue.ledger.Ledger;
import dev.sluice.queue.ledger.Write;
import org.jspecify.annotations.Nullable;

/**
 * An attempt's progress or outcome on its way to the store. It changes nothing unless its token is still the job's
 * claim, which also makes it safe to repeat: an outcome is kept through an outage until it has been written.
 */
final class WorkerReport implements Write {
    private static final Outcome UNSTORABLE =
            new Outcome.Failed("the store refused the attempt's outcome", true, null, null);

    private final Token token;
    private final @Nullable Progress progress;
    private final HeldClaims held;
    private @Nullable Outcome outcome;

    WorkerReport(Token token, @Nullable Progress progress, @Nullable Outcome outcome, HeldClaims held) {
        this.token = token;
        this.progress = progress;
        this.outcome = outcome;
        this.held = held;
    }

    @Override
    public Phase phase() {
        return Phase.SETTLE;
    }

    @Override
    public String jobId() {
        return token.job();
    }

    @Override
    public void apply(Ledger ledger) {
        ledger.job(token.job()).filter(job -> job.isRunningUnder(token)).ifPresent(job -> {
            Job latest = progress == null ? job : ledger.change(job, job.progressed(progress));
            if (outcome != null) {
                ledger.end(latest, outcome);
            }
        });
    }

    @Override
    public boolean committed() {
        if (outcome != null) {
            held.release(token);
        }
        return false;
    }

    @Override
    public boolean failed(Throwable failure) {
        if (outcome != null && !(failure instanceof Refusal)) {
            outcome = UNSTORABLE;
        }
        return outcome != null;
    }
}
