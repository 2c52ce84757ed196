package dev.sluice.engine;

import dev.sluice.engine.command.Command;
import dev.sluice.engine.state.Commit;
import dev.sluice.engine.state.NoRoom;
import dev.sluice.job.Refusal;
import java.util.Comparator;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A command on its way through the engine. What it decides is held back until its commit. */
final class Pending<T> {
    /** What frees room goes before what takes it; and otherwise, first come, first served. */
    static final Comparator<Pending<?>> ORDER = Comparator.<Pending<?>, Boolean>comparing(
                    pending -> pending.command.takesRoom())
            .thenComparingLong(pending -> pending.ticket);

    final CompletableFuture<T> answer = new CompletableFuture<>();

    /** Whether it is kept through an outage, having no caller who could send it again. */
    final boolean insistent;

    /** Whether its caller can be held while it waits for room. */
    final boolean mayWait;

    // Touched by the engine's thread alone.
    Command<T> command;
    long ticket;
    long arrivedAt;
    int faults;

    @Nullable
    NoRoom noRoom;

    private @Nullable T value;
    private @Nullable Refusal refusal;

    Pending(Command<T> command, boolean insistent) {
        this(command, insistent, true);
    }

    Pending(Command<T> command, boolean insistent, boolean mayWait) {
        this.mayWait = mayWait;
        this.command = command;
        this.insistent = insistent;
    }

    /** Says false if it refused only after it had changed something, so that the commit cannot go on with it. */
    boolean apply(Commit commit) {
        noRoom = null;
        refusal = null;
        if (command.takesRoom() && answer.isDone()) {
            return true;
        }
        long changes = commit.rows.changes();
        try {
            value = command.apply(commit);
        } catch (NoRoom full) {
            noRoom = full;
        } catch (Refusal refused) {
            refusal = refused;
            return commit.rows.changes() == changes;
        }
        return true;
    }

    /** When it gives up waiting for room. */
    long deadline(NoRoom full) {
        return arrivedAt + full.patience().toNanos();
    }

    void replace(Throwable fault) {
        command = command.instead(fault).orElse(command);
    }

    void reply() {
        if (refusal != null) {
            answer.completeExceptionally(refusal);
        } else {
            answer.complete(value);
        }
    }
}
