package dev.sluice.replica;

import dev.sluice.engine.Engine;
import dev.sluice.engine.command.FindWork;
import dev.sluice.engine.command.Recover;
import dev.sluice.store.JobStore;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Puts back the jobs of processes that have died. */
public final class Recovery {
    private final Engine engine;
    private final boolean alone;

    public Recovery(Engine engine, JobStore store) {
        this.engine = engine;
        alone = store.replicas().isEmpty();
    }

    /** With no replicas, whatever runs at the start was left by a process that died. Says when the first commit is over. */
    public CompletableFuture<?> atStart() {
        if (alone) {
            keepRecovering(new Recover(), engine::insist);
        }
        return engine.submit(new FindWork()).exceptionally(outage -> false);
    }

    /** For replicas whose lease had run out by then. In an outage it is dropped, since that ends every lease. */
    void recoverAbandoned(Instant by) {
        keepRecovering(new Recover(by), engine::submit);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The next renewal of the lease asks again.
    private static void keepRecovering(Recover some, Function<Recover, CompletableFuture<Boolean>> engine) {
        engine.apply(some).thenAccept(more -> {
            if (more) {
                keepRecovering(some, engine);
            }
        });
    }
}
