package dev.sluice.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.job.Refusal;
import dev.sluice.job.json.Json;
import dev.sluice.service.Queues;
import io.smallrye.mutiny.Uni;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/**
 * One of the file's maps of a name to the body of its PUT.
 *
 * @param <R> the body
 */
record Section<R>(String name, Class<R> body, BiFunction<String, R, CompletableFuture<?>> put) {

    /** Reads every entry, and gives the steps that apply them. */
    List<Runnable> read(Node section) {
        if (section.kind() != Node.Kind.MAP && !section.isEmpty()) {
            throw new Mistake(section.line(), name + " must be a map of each name to its fields");
        }
        return section.children().stream().map(this::step).toList();
    }

    private Runnable step(Node entry) {
        R request = about(entry, () -> {
            // The loosest rule for a name; the put holds it to its own.
            Queues.name("the name", entry.name());
            return Json.read((entry.isEmpty() ? "{}" : entry.toJson()).getBytes(UTF_8), body);
        });
        return () -> about(
                entry,
                () -> Uni.createFrom()
                        .completionStage(put.apply(entry.name(), request))
                        .await()
                        .indefinitely());
    }

    private <T> T about(Node entry, Supplier<T> call) {
        try {
            return call.get();
        } catch (Refusal refusal) {
            throw new Mistake(
                    entry.lineOf(refusal.getMessage()), name + "." + entry.name() + ": " + refusal.getMessage());
        }
    }
}
