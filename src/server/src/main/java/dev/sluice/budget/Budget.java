package dev.sluice.budget;

import static dev.sluice.budget.Use.ANSWERS;
import static dev.sluice.budget.Use.BODIES;
import static dev.sluice.budget.Use.CLAIMS;
import static dev.sluice.budget.Use.CONNECTIONS;
import static dev.sluice.budget.Use.REQUESTS;

import dev.sluice.core.Core;
import dev.sluice.job.Limits;
import dev.sluice.quarkus.Descriptors;
import io.quarkus.runtime.ImageMode;
import jakarta.inject.Provider;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLongArray;

/**
 * The heap and the connections that all requests share. Each request holds its part in an {@link Account}. Those that
 * wait stop short of the limit, since it takes other requests to end a wait.
 */
@Singleton
@SuppressWarnings("EnumOrdinal") // An index into arrays that never leave the process.
public class Budget {
    /** What Sluice needs for itself. The binary has most of that in its image, outside the heap. */
    private static final long OWN_BYTES = ImageMode.current().isNativeImage() ? 0 : 32L * Limits.MIB;

    private static final long SLOW_NANOS = Duration.ofSeconds(30).toNanos();

    private record Wish(Account account, Object subject, long bytes) {}

    private final long heap = Runtime.getRuntime().maxMemory();
    private final long room = Math.max(heap / 4, heap - OWN_BYTES);
    private final long connections;
    private final Provider<Core> core;

    // Guarded by this. The engine reads `used` without the lock, for each poll.
    private final AtomicLongArray used = new AtomicLongArray(Use.values().length);
    private final Map<Account, Long> awaitingCallerSince = new LinkedHashMap<>();
    private final Map<CompletableFuture<Boolean>, Wish> waiting = new LinkedHashMap<>();
    private final Map<Object, Long> sizesAwaited = new HashMap<>();

    /** The core is asked for late, since making it opens the store. */
    Budget(Descriptors descriptors, Provider<Core> core) {
        this.core = core;
        // Some stay free, so that a probe gets in, and so does a caller who is to be refused.
        connections = allBut(descriptors.forCallers(), 32);
    }

    /** {@code hangUp} closes the request's connection. */
    public Account open(Runnable hangUp) {
        return new Account(this, hangUp);
    }

    /** How much the connections that carry no request may cost. They give way to those that do. */
    public long forIdleConnections() {
        return Math.max(room / 16, Math.min(room / 4, waitLimit(REQUESTS) - used(REQUESTS)));
    }

    /** One request alone always fits a large part. */
    synchronized boolean fits(Account account, Use use, long amount) {
        boolean fits = used(use) + amount <= limit(use);
        if (use.isLarge()) {
            fits = used(use) == account.held(use) || (fits && bytesUsed() + amount <= room / 4 * 3);
        }
        return fits || lacks(use);
    }

    synchronized boolean fitsWaiting(Account account, long moreBytes) {
        long body = account.held(BODIES);
        return (used(CONNECTIONS) <= waitLimit(CONNECTIONS) || lacks(CONNECTIONS))
                && fitsSmall(moreBytes)
                && (body == 0 || body == used(BODIES) || used(BODIES) <= waitLimit(BODIES) || lacks(BODIES));
    }

    boolean fitsSmall(long bytes) {
        return used(REQUESTS) + bytes <= waitLimit(REQUESTS) || lacks(REQUESTS);
    }

    synchronized boolean isNobodyWaiting() {
        return waiting.isEmpty() || lacks(ANSWERS);
    }

    /** Small jobs go on past the limit, which one commit of large ones can overshoot by as much again. */
    long largestClaim() {
        long spare = limit(CLAIMS) - used(CLAIMS);
        if (spare > 0) {
            return Long.MAX_VALUE;
        }
        lacks(CLAIMS);
        return spare > -2 * limit(CLAIMS) ? Account.SMALL_ANSWER : 0;
    }

    synchronized void add(Use use, long amount) {
        long before = used.getAndAdd(use.ordinal(), amount);
        if (amount < 0 && use == CLAIMS && before >= limit(CLAIMS)) {
            core.get().engine.wake();
        } else if (amount < 0 && use == ANSWERS) {
            serveWaiting();
        }
    }

    /** Completes once the bytes are in the account. Completing it otherwise gives up the place. */
    @SuppressWarnings("FutureReturnValueIgnored") // It only tidies up.
    synchronized CompletableFuture<Boolean> await(Account account, Object subject, long bytes) {
        if (account.takeMoreOfItsAnswer(bytes)) {
            return CompletableFuture.completedFuture(true);
        }
        CompletableFuture<Boolean> turn = new CompletableFuture<>();
        waiting.put(turn, new Wish(account, subject, bytes));
        sizesAwaited.put(subject, bytes);
        turn.whenComplete((granted, failure) -> stopWaiting(turn));
        serveWaiting();
        return turn;
    }

    synchronized long sizeAwaited(Object subject) {
        return sizesAwaited.getOrDefault(subject, 0L);
    }

    synchronized void awaitsCaller(Account account, boolean awaits) {
        awaitingCallerSince.remove(account);
        if (awaits) {
            awaitingCallerSince.put(account, System.nanoTime());
        }
    }

    @SuppressWarnings("CollectionUndefinedEquality") // A turn is known by its identity.
    private synchronized void stopWaiting(CompletableFuture<Boolean> turn) {
        Wish wish = waiting.remove(turn);
        if (wish != null) {
            sizesAwaited.remove(wish.subject());
        }
    }

    /** A request that waits with several reads gets the room for all, so that it never waits while it holds some. */
    private void serveWaiting() {
        while (!waiting.isEmpty()) {
            Account first = waiting.values().iterator().next().account();
            List<CompletableFuture<Boolean>> turns = new ArrayList<>();
            long bytes = 0;
            for (Map.Entry<CompletableFuture<Boolean>, Wish> place : waiting.entrySet()) {
                if (place.getValue().account() == first) {
                    turns.add(place.getKey());
                    bytes += place.getValue().bytes();
                }
            }
            if (!first.take(ANSWERS, bytes)) {
                return;
            }
            turns.forEach(this::stopWaiting);
            turns.forEach(turn -> turn.complete(true));
        }
    }

    /** A slow caller is left alone until what it holds is needed. Always false, since the room comes only later. */
    private synchronized boolean lacks(Use use) {
        long now = System.nanoTime();
        List<Account> slow = new ArrayList<>();
        for (Map.Entry<Account, Long> since : awaitingCallerSince.entrySet()) {
            if (now - since.getValue() < SLOW_NANOS) {
                break;
            }
            if (since.getKey().held(use) > 0) {
                slow.add(since.getKey());
            }
        }
        slow.forEach(awaitingCallerSince::remove);
        slow.forEach(Account::hangUp);
        return false;
    }

    private long limit(Use use) {
        return switch (use) {
            case CONNECTIONS -> connections;
            case REQUESTS -> room / 16 * 11;
            case BODIES -> Math.max(Limits.UPLOAD_BYTES, heap / 8);
            case JOBS -> heap / 4;
            case ANSWERS -> heap / 8;
            case CLAIMS -> heap / 16;
        };
    }

    private long waitLimit(Use use) {
        return switch (use) {
            case CONNECTIONS -> allBut(connections, 16);
            case REQUESTS -> room / 16 * 10;
            // Room for a worker's largest result.
            default -> limit(use) - Limits.RESULT_BYTES;
        };
    }

    private long used(Use use) {
        return used.get(use.ordinal());
    }

    private long bytesUsed() {
        long all = 0;
        for (int use = 0; use < used.length(); use++) {
            all += used.get(use);
        }
        return all - used(CONNECTIONS);
    }

    private static long allBut(long connections, int oneIn) {
        return Math.max(1, connections - Math.max(4, connections / oneIn));
    }
}
