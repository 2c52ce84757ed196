package dev.sluice.budget;

import static dev.sluice.budget.Use.ANSWERS;
import static dev.sluice.budget.Use.CLAIMS;
import static dev.sluice.budget.Use.CONNECTIONS;
import static dev.sluice.budget.Use.REQUESTS;

import dev.sluice.engine.Allowance;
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
public final class Account implements Allowance {
    /** A body or an answer of this size is never refused for its size. */
    public static final int TINY_BYTES = 4 * 1024;

    static final int SMALL_ANSWER = 128 * 1024;

    private static final int SECONDS_TO_WAIT = 10;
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
                ? Optional.ofNullable(context.getLocal(Allowance.class))
                : Optional.empty();
    }

    /** Vert.x gives each request a context of its own, and Quarkus carries it to the worker pool. */
    public void makeCurrent() {
        Vertx.currentContext().putLocal(Allowance.class, this);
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

    /** Gives what releases all that is taken from now on, for an answer that leaves in pieces. */
    public Runnable mark() {
        synchronized (budget) {
            long[] before = held.clone();
            return () -> {
                synchronized (budget) {
                    for (Use use : USES) {
                        charge(use, before[use.ordinal()] - held(use));
                    }
                }
            };
        }
    }

    @Override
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

    @Override
    public boolean takeAnswer(long bytes) {
        synchronized (budget) {
            return closed
                    || bytes <= TINY_BYTES
                    || (bytes <= SMALL_ANSWER && takeSmall(bytes))
                    || takeMoreOfItsAnswer(bytes)
                    || (budget.isNobodyWaiting() && take(ANSWERS, bytes));
        }
    }

    @Override
    public long knownSize(Object subject) {
        return budget.sizeAwaited(subject);
    }

    @Override
    public CompletableFuture<Boolean> awaitAnswer(Object subject, long bytes) {
        return mayWait(0)
                ? budget.await(this, subject, bytes).completeOnTimeout(false, SECONDS_TO_WAIT, TimeUnit.SECONDS)
                : CompletableFuture.completedFuture(false);
    }

    @Override
    public long largestJob() {
        return budget.largestClaim();
    }

    @Override
    public void claimed(long bytes) {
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
