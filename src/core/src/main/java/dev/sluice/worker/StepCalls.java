package dev.sluice.worker;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.engine.Engine;
import dev.sluice.engine.command.RecordStep;
import dev.sluice.job.QueueScope;
import dev.sluice.job.Refusal;
import dev.sluice.job.json.Json;
import dev.sluice.job.json.RawJson;
import dev.sluice.service.Futures;
import dev.sluice.service.request.Submissions;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The durable calls of one request. Each is a command of its own, so one that is invalid leaves its neighbours alone. */
final class StepCalls {
    /** Empty where a command is to say. */
    private final List<Optional<StepAnswer>> known = new ArrayList<>();

    private final List<RecordStep> commands = new ArrayList<>();

    StepCalls(List<@Nullable RawJson> given, Submissions submissions, QueueScope scope) {
        Claims.checkCount("items", given);
        for (RawJson json : given) {
            try {
                StepItem item = Json.readPart(requireNonNullElse(json, RawJson.NULL), StepItem.class, "");
                Optional<RecordStep> command = item.command(submissions, scope);
                command.ifPresent(commands::add);
                known.add(command.isPresent() ? Optional.empty() : Optional.of(StepAnswer.LOST));
            } catch (Refusal mistake) {
                known.add(Optional.of(StepAnswer.invalid(mistake)));
            }
        }
    }

    /** It fails if one of them is to be sent again. */
    CompletableFuture<StepAnswer.Items> record(Engine engine) {
        // Each entry is let go of as its commit ends, since together they may be large.
        List<CompletableFuture<StepAnswer>> answers = engine.submitAll(commands, null).stream()
                .map(recorded -> recorded.thenApply(StepAnswer::of)
                        .exceptionally(failure -> StepAnswer.invalid(Claims.mistakeIn(failure))))
                .toList();
        return Futures.all(answers).thenApply(all -> {
            Iterator<CompletableFuture<StepAnswer>> next = answers.iterator();
            return new StepAnswer.Items(known.stream()
                    .map(answer -> answer.orElseGet(() -> next.next().join()))
                    .toList());
        });
    }
}
