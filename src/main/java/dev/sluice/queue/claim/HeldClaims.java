package dev.sluice.queue.claim;

import dev.sluice.job.Job;
import dev.sluice.job.Lane;
import dev.sluice.job.Token;
import dev.sluice.queue.ledger.Ledger;
import dev.sluice.queue.ledger.Transition;
import dev.sluice.queue.ledger.Writer;
import jakarta.inject.Singleton;
import java.util.EnumMap;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** The claims of this replica, from their commit until their outcome is written. Only the writer changes it. */
@Singleton
public class HeldClaims {
    private final String replica = UUID.randomUUID().toString();
    private final Map<Token, ClaimedJob> claims = new ConcurrentHashMap<>();
    private final Map<Lane, Long> bytes = new EnumMap<>(Lane.class);

    public HeldClaims(Writer writer) {
        writer.onCommit(this::committed);
    }

    /** This process's name in the store. */
    public String replica() {
        return replica;
    }

    public boolean isEmpty() {
        return claims.isEmpty();
    }

    Set<Token> tokens() {
        return claims.keySet();
    }

    /** The size of the payloads that the lane's claims keep in memory. */
    long bytes(Lane lane) {
        return bytes.getOrDefault(lane, 0L);
    }

    void add(ClaimedJob claim) {
        claims.put(claim.token(), claim);
        bytes.merge(claim.lane(), (long) claim.bytes(), Long::sum);
    }

    /** The store no longer has the job running under this token; an attempt that is still going is aborted. */
    void release(Token token) {
        ClaimedJob claim = claims.remove(token);
        if (claim != null) {
            bytes.merge(claim.lane(), (long) -claim.bytes(), Long::sum);
            claim.revoke();
        }
    }

    private void committed(Ledger ledger) {
        for (Transition transition : ledger.transitions()) {
            Job ran = transition.ended();
            if (ran != null) {
                release(ran.token());
            }
        }
    }
}
