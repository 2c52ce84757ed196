package dev.sluice.queue.workers;

import dev.sluice.engine.claim.Claimed;
import dev.sluice.engine.claim.Poll;
import dev.sluice.queue.budget.Account;
import java.util.List;

/**
 * A poll within its request's budget. One that cannot be held still takes what is ready, or submits that wait for room
 * could keep out the workers who would make it.
 */
public record Asking(Poll poll, boolean cutShort) {

    public static Asking of(Poll.Request request, boolean renewable) {

        boolean cutShort =
                !request.patience().isZero() && request.max() > 0 && !Account.currentMayWait(request.bytes());
        Poll.Allowance allowance =
                Account.current().<Poll.Allowance>map(account -> account).orElse(Poll.Allowance.ANY);
        return new Asking(new Poll(cutShort ? request.atOnce() : request, renewable, allowance), cutShort);
    }

    /** An empty answer would have its caller ask again at once. A request that has stored something is never refused. */
    public void refuseIfCutShort(List<Claimed> jobs, boolean stored) {
        if (cutShort && jobs.isEmpty() && !stored) {
            throw Account.tooManyWait();
        }
    }
}
