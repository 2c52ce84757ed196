package dev.sluice.api;

import static dev.sluice.quarkus.Calls.ask;

import dev.sluice.core.Core;
import dev.sluice.job.QueueScope;
import dev.sluice.job.Refusal;
import io.smallrye.mutiny.Uni;
import jakarta.enterprise.context.ApplicationScoped;

/** Holds what a path names to a token's queues, so that no route or page about one thing has to. */
@ApplicationScoped
class Subjects {
    private final Core core;

    Subjects(Core core) {
        this.core = core;
    }

    /** @param collection the part of the path before the name, such as {@code jobs} */
    Uni<Void> check(String collection, String name, boolean changes, QueueScope scope) {
        return switch (collection) {
            case "jobs" -> ask(caller -> core.jobs.check(caller, name, scope));
            case "batches" -> ask(caller -> core.batches.check(caller, name, scope));
            case "schedules" -> ask(caller -> core.schedules.check(caller, name, scope));
            case "queues" -> Uni.createFrom().voidItem().invoke(() -> scope.check(name));
            case "types" -> Uni.createFrom().voidItem().invoke(() -> checkShared(changes));
            default -> Uni.createFrom().voidItem();
        };
    }

    private static void checkShared(boolean changes) {
        if (changes) {
            throw new Refusal(
                    Refusal.Reason.FORBIDDEN, "all queues share the types, so only a token for all may change one");
        }
    }
}
