package dev.sluice.queue.budget;

import static dev.sluice.queue.budget.Use.ANSWERS;
import static dev.sluice.queue.budget.Use.CLAIMS;
import static dev.sluice.queue.budget.Use.CONNECTIONS;
import static dev.sluice.queue.budget.Use.REQUESTS;

import dev.sluice.engine.claim.Poll;
import dev.sluice.job.Refusal;
import io.smallrye.common.vertx.VertxContext;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * What one request holds of the {@link Budget}, from its head until its answer has left. Work that outlives the request
 * finds it closed, and is then neither charged nor refused.
 */
@SuppressWarnings("EnumOrdinal") // An index into arrays that never leave the process.
public final class Account implements Poll.Allowance {
    /** A body or an answer of this size is never refused for its size. */
    public static final int TINY_BYTES = 4 * 1024;

    static final int SMALL_ANSWER = 128 * 1024;

    private static final int SECONDS_IN_LINE = 10;
    private static final Use[] USES = Use.values();

    private final Budget budget;
    private final Runnable hangUp;

    // Guarded by budget.
    private final long[] held = new long[USES.length];
    private boolean closed;
    private boolean waits;

    Account(Budget budget, Runnable hangUp) {
        this.budget = budget;
        this.hangUp = hangUp;
    }

    /** That of the request on whose behalf this thread works, if any. */
    public static Optional<Account> current() {
        Context context = Vertx.currentContext();
        return context != null && VertxContext.isDuplicatedContext(context)
                ? Optional.ofNullable(context.getLocal(Account.class))
                : Optional.empty();
    }

    /** Whether the current request {@linkplain #mayWait may wait}. Sluice's own work always may. */
    public static boolean currentMayWait(long moreBytes) {
        return current().map(account -> account.mayWait(moreBytes)).orElse(true);
    }

    public static Refusal tooManyWait() {
        return Refusal.full("too many requests wait already for this service's memory or connections; try again");
    }

    /** Vert.x gives each request a context of its own, and Quarkus carries it to the worker pool. */
    public void makeCurrent() {
        Vertx.currentContext().putLocal(Account.class, this);
    }

    /** Takes it if it fits. */
    public boolean take(Use use, long amount) {
        synchronized (budget) {
            boolean fits = closed || budget.fits(this, use, amount);
            if (fits) {
                charge(use, amount);
            }
            return fits;
        }
    }

    /** For what is there already, whether or not it fits. */
    public void charge(Use use, long amount) {
        synchronized (budget) {
            if (!closed) {
                held[use.ordinal()] += amount;
                budget.add(use, amount);
            }
        }
    }

    /** Whether the request itself has taken the budget past its limit. */
    public boolean isOverdrawn() {
        return !budget.fits(this, CONNECTIONS, 0) || !budget.fits(this, REQUESTS, 0);
    }

    public void release(Use use) {
        synchronized (budget) {
            charge(use, -held(use));
        }
    }

    /** Whether the request may be held for long, and keep so many more bytes meanwhile. Once it may, it always may. */
    public boolean mayWait(long moreBytes) {
        synchronized (budget) {
            waits = waits || closed || budget.fitsWaiting(this, moreBytes);
            if (waits) {
                charge(REQUESTS, moreBytes);
            }
            return waits;
        }
    }

    /** Takes a part of a request that may be many kilobytes, unless that would leave too little for other requests. */
    public boolean takeSmall(long bytes) {
        synchronized (budget) {
            return budget.fitsSmall(bytes) && take(REQUESTS, bytes);
        }
    }

    /** Takes the room for an answer, unless it has to {@linkplain #awaitAnswer wait} for it. */
    public boolean takeAnswer(long bytes) {
        synchronized (budget) {
            return closed
                    || bytes <= TINY_BYTES
                    || (bytes <= SMALL_ANSWER && takeSmall(bytes))
                    || takeMoreOfItsAnswer(bytes)
                    || (budget.isLineEmpty() && take(ANSWERS, bytes));
        }
    }

    /** The size of the answer about this subject, if others wait for room for it; else 0. */
    public long knownSize(Object subject) {
        return budget.sizeInLine(subject);
    }

    /** True once the room is taken; false if none came in time. */
    public CompletableFuture<Boolean> awaitAnswer(Object subject, long bytes) {
        return mayWait(0)
                ? budget.line(this, subject, bytes).completeOnTimeout(false, SECONDS_IN_LINE, TimeUnit.SECONDS)
                : CompletableFuture.completedFuture(false);
    }

    @Override
    public long largestJob() {
        return budget.largestClaim();
    }

    @Override
    public void dealt(long bytes) {
        charge(CLAIMS, bytes);
    }

    /** Says whether it is now up to the caller, to send or to read. Saying so again counts as progress. */
    public void awaitsCaller(boolean awaits) {
        synchronized (budget) {
            budget.awaitsCaller(this, awaits && !closed);
        }
    }

    /** Charges what is missing for an answer that has been written, and has not left yet. */
    public void cover(long answerBytes) {
        synchronized (budget) {
            charge(REQUESTS, Math.max(0, answerBytes - Arrays.stream(held).sum()));
        }
    }

    public void close() {
        synchronized (budget) {
            long[] last = held.clone();
            closed = true;
            Arrays.fill(held, 0);
            budget.awaitsCaller(this, false);
            for (Use use : USES) {
                budget.add(use, -last[use.ordinal()]);
            }
        }
    }

    /** A page is made of several reads. If it waited for one while it held the others, those ahead would wait for it. */
    boolean takeMoreOfItsAnswer(long bytes) {
        boolean begun = held(ANSWERS) > 0;
        if (begun) {
            charge(ANSWERS, bytes);
        }
        return begun;
    }

    long held(Use use) {
        return held[use.ordinal()];
    }

    void hangUp() {
        hangUp.run();
    }
}
