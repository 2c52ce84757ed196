package dev.sluice.worker;

import static java.util.Objects.requireNonNull;

import dev.sluice.engine.Engine;
import dev.sluice.engine.Listener;
import dev.sluice.engine.state.Aftermath;
import dev.sluice.engine.state.Transition;
import dev.sluice.job.Lane;
import dev.sluice.job.Token;
import dev.sluice.queue.Lookout;
import dev.sluice.queue.Reader;
import dev.sluice.queue.Watchers;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** The jobs that run in this process, from their claim's commit until their outcome is written. */
@Singleton
class HeldClaims implements Listener {
    private final Map<Token, ClaimedJob> claims = new ConcurrentHashMap<>();
    private final Map<Lane, AtomicLong> bytes = new EnumMap<>(Lane.class);
    private final Lookout<Token> lookout;

    HeldClaims(Engine engine, Reader reader) {
        lookout = new Lookout<>(reader, claims.keySet(), Watchers::notHeldAmong, this::release);
        for (Lane lane : Lane.values()) {
            bytes.put(lane, new AtomicLong());
        }
        engine.listen(this);
    }

    @Override
    public void committed(Aftermath aftermath, Instant now) {
        if (aftermath.isRevoked()) {
            aftermath.transitions().stream()
                    .map(Transition::ended)
                    .filter(Objects::nonNull)
                    .forEach(ran -> release(ran.token()));
        }
    }

    /** Aborts the attempts whose jobs another replica has cancelled or taken over. */
    void lookAgain() {
        lookout.lookAgain();
    }

    boolean isEmpty() {
        return claims.isEmpty();
    }

    /** What the lane's jobs take of the heap: their inputs, and their results until those are written. */
    long bytes(Lane lane) {
        return requireNonNull(bytes.get(lane)).get();
    }

    void count(Lane lane, long more) {
        requireNonNull(bytes.get(lane)).addAndGet(more);
    }

    void add(ClaimedJob claim) {
        claims.put(claim.token(), claim);
        count(claim.lane(), claim.bytes());
    }

    /** The job no longer runs here under this token; an attempt that is still going is aborted. */
    void release(Token token) {
        ClaimedJob claim = claims.remove(token);
        if (claim != null) {
            count(claim.lane(), -claim.bytes());
            claim.revoke();
        }
    }
}
