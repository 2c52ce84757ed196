package dev.sluice.worker;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.engine.command.ClaimState;
import dev.sluice.engine.command.Settle;
import dev.sluice.job.ClaimStatus;
import dev.sluice.job.Masks;
import dev.sluice.job.QueueScope;
import dev.sluice.job.Refusal;
import dev.sluice.job.json.Json;
import dev.sluice.job.json.RawJson;
import dev.sluice.service.Futures;
import dev.sluice.service.request.Submissions;
import dev.sluice.worker.WorkerAnswers.Settled;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The outcomes of one request. Each is a command of its own, so one that is invalid leaves its neighbours alone. */
final class Settlements {
    /** @param answer null if its command is to say */
    private record Item(@Nullable String claim, @Nullable Settled answer) {}

    private final List<Item> items = new ArrayList<>();
    private final List<Settle> commands = new ArrayList<>();

    Settlements(String field, List<@Nullable RawJson> given, Submissions submissions, QueueScope scope) {
        Claims.checkCount(field, given);
        for (RawJson json : given) {
            try {
                SettleItem item = Json.readPart(requireNonNullElse(json, RawJson.NULL), SettleItem.class, "");
                Optional<Settle> command = item.command(submissions)
                        .filter(settle -> scope.allows(settle.claim().queue()));
                command.ifPresent(settle -> settle.locks().forEach(scope::check));
                command.ifPresent(commands::add);
                items.add(new Item(
                        item.claim(),
                        command.isPresent() ? null : new Settled(item.claim(), ClaimStatus.LOST.label(), null)));
            } catch (Refusal mistake) {
                items.add(new Item(null, invalid(claimIn(json), mistake)));
            }
        }
    }

    List<Settle> commands() {
        return commands;
    }

    /** Joins the answers of its commands. It fails if one of them is to be sent again. */
    CompletableFuture<List<Settled>> answer(List<CompletableFuture<ClaimState>> answers, Consumer<ClaimState> each) {
        return Futures.all(answers).handle((all, anyFailure) -> {
            Iterator<CompletableFuture<ClaimState>> next = answers.iterator();
            return items.stream()
                    .map(item -> item.answer() != null ? item.answer() : settled(item.claim(), next.next(), each))
                    .toList();
        });
    }

    private static Settled settled(
            @Nullable String claim, CompletableFuture<ClaimState> answer, Consumer<ClaimState> each) {
        try {
            ClaimState state = answer.join();
            each.accept(state);
            return new Settled(claim, state.status().label(), null);
        } catch (CompletionException failure) {
            return invalid(claim, Claims.mistakeIn(failure));
        }
    }

    private static Settled invalid(@Nullable String claim, Refusal mistake) {
        return new Settled(claim, "invalid", Masks.urls(mistake.getMessage()));
    }

    private static @Nullable String claimIn(@Nullable RawJson item) {
        try {
            return item == null
                    ? null
                    : Json.read(item.bytes(), SettleItem.Named.class).claim();
        } catch (Refusal unreadable) {
            return null;
        }
    }
}
