package dev.sluice.engine.simulation;

import static dev.sluice.engine.simulation.Broken.require;

import dev.sluice.engine.Replica;
import dev.sluice.engine.claim.Claimed;
import dev.sluice.engine.command.Command;
import dev.sluice.engine.command.Recover;
import dev.sluice.engine.command.Settle;
import dev.sluice.job.Refusal;
import dev.sluice.store.RiggedStore;
import dev.sluice.worker.Poll;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** The commands and polls that have been sent and not answered. Answers are taken in the order sent, so a seed replays. */
final class Calls {
    /** @param command null for a poll */
    private record Call<T>(
            Replica at,
            Command<?> command,
            CompletableFuture<T> answer,
            Consumer<T> then,
            Consumer<Refusal> otherwise) {
        void deliver() {
            if (answer.isCancelled()) {
                return;
            }
            Throwable failure = answer.handle((value, thrown) -> thrown).join();
            if (failure == null) {
                then.accept(answer.join());
            } else {
                require(
                        failure instanceof Refusal || failure.getCause() instanceof RiggedStore.Cue,
                        "a call is answered or refused",
                        failure);
                otherwise.accept(failure instanceof Refusal refusal ? refusal : Refusal.unavailable("a fault"));
            }
        }
    }

    private final List<Call<?>> open = new ArrayList<>();

    <T> void send(Replica at, Command<T> command) {
        send(at, command, answer -> {});
    }

    <T> void send(Replica at, Command<T> command, Consumer<T> then) {
        send(at, command, then, refusal -> {});
    }

    <T> void send(Replica at, Command<T> command, Consumer<T> then, Consumer<Refusal> otherwise) {
        open.add(new Call<>(at, command, at.engine.submit(command), then, otherwise));
    }

    <T> void insist(Replica at, Command<T> command) {
        insist(at, command, refusal -> require(false, "an outcome is never refused", command));
    }

    <T> void insist(Replica at, Command<T> command, Consumer<Refusal> otherwise) {
        open.add(new Call<>(at, command, at.engine.insist(command), answer -> {}, otherwise));
    }

    void poll(Replica at, Poll poll, Consumer<List<Claimed>> then) {
        at.engine.submitAll(List.of(), poll);
        open.add(new Call<>(at, null, poll.answer(), then, refusal -> {}));
    }

    /** A worker or a producer stops waiting. */
    void hangUp(Dice dice) {
        List<Call<?>> waiting = open.stream()
                .filter(call -> call.command == null || call.command.takesRoom())
                .toList();
        if (!waiting.isEmpty()) {
            dice.among(waiting).answer.cancel(false);
        }
    }

    void crashed(Replica replica) {
        open.stream()
                .filter(call -> call.at.equals(replica))
                .forEach(call -> call.answer.completeExceptionally(Refusal.unavailable("crashed")));
        open.removeIf(call -> call.at.equals(replica)
                && ((call.command instanceof Settle settle && settle.own() != null)
                        || call.command instanceof Recover));
    }

    void deliverAnswers() {
        List<Call<?>> answered =
                open.stream().filter(call -> call.answer.isDone()).toList();
        open.removeIf(call -> call.answer.isDone());
        answered.forEach(Call::deliver);
    }

    List<Command<?>> commands() {
        return open.stream()
                .<Command<?>>map(Call::command)
                .filter(Objects::nonNull)
                .toList();
    }
}
