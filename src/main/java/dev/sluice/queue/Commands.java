package dev.sluice.queue;

import dev.sluice.engine.Engine;
import dev.sluice.engine.command.Command;
import dev.sluice.queue.budget.Account;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;

/** The engine, for callers that want a {@code Uni}. */
@Singleton
public class Commands {
    private final Engine engine;

    Commands(Engine engine) {
        this.engine = engine;
    }

    /** Answers after the commit. Cancelling the {@code Uni} while the command waits for room gives up its place. */
    public <T> Uni<T> run(Command<T> command) {
        return Replies.of(() -> engine.submit(command, !command.takesRoom() || Account.currentMayWait(0)));
    }
}
