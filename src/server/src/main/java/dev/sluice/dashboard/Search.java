package dev.sluice.dashboard;

import static dev.sluice.quarkus.Calls.ask;

import dev.sluice.core.Core;
import dev.sluice.dashboard.view.Filters;
import dev.sluice.job.QueueScope;
import dev.sluice.job.Refusal;
import dev.sluice.service.request.Paging;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import jakarta.ws.rs.core.MultivaluedMap;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Finds what a person means by a text that they have typed or pasted. */
@Singleton
class Search {
    private static final Paging ONE = Paging.of(null, 1);

    private final Core core;

    Search(Core core) {
        this.core = core;
    }

    /** The address of the first thing that the text names. */
    Uni<String> pageOf(String text, QueueScope scope) {
        List<Supplier<Uni<String>>> guesses = List.of(
                () -> ask(caller -> core.jobs.get(caller, text, Duration.ZERO))
                        .call(() -> ask(caller -> core.jobs.check(caller, text, scope)))
                        .replaceWith("/jobs/" + text),
                () -> ask(caller -> core.batches.get(caller, text, Duration.ZERO))
                        .call(() -> ask(caller -> core.batches.check(caller, text, scope)))
                        .replaceWith("/batches/" + text),
                () -> ask(caller -> core.queues.get(caller, text))
                        .invoke(() -> scope.check(text))
                        .replaceWith("/queues/" + text),
                () -> listOf(Filters.NONE.with("label", text), scope),
                () -> listOf(Filters.NONE.with("key", text), scope),
                () -> listOf(Filters.NONE.with("error", text), scope));
        return Multi.createFrom()
                .iterable(guesses)
                .onItem()
                .transformToUniAndConcatenate(guess -> Uni.createFrom()
                        .deferred(guess::get)
                        .onFailure(Search::isMiss)
                        .recoverWithNull())
                .toUni()
                .onItem()
                .ifNull()
                .failWith(
                        () -> Refusal.notFound(
                                "there is no job with the id " + text + "; nor is it a batch's id,"
                                        + " a queue, a label, a key or part of an error. A finished job is kept only for its retention"));
    }

    /** The filters in an address. Spaces round a value are dropped, unless jobs match with them. */
    Uni<Filters> filters(MultivaluedMap<String, String> query, QueueScope scope) {
        Filters trimmed = Filters.of(query, String::strip);
        return Uni.createFrom()
                .item(() -> Filters.of(query, UnaryOperator.identity()))
                .chain(exact -> exact.equals(trimmed)
                        ? Uni.createFrom().item(trimmed)
                        : hasJobs(exact.in(null), scope).map(found -> found ? exact : trimmed))
                .onFailure(Search::isMiss)
                .recoverWithItem(trimmed);
    }

    private Uni<String> listOf(Filters filters, QueueScope scope) {
        return hasJobs(filters, scope).chain(found -> Uni.createFrom().item(found ? filters.href() : null));
    }

    private Uni<Boolean> hasJobs(Filters filters, QueueScope scope) {
        return Uni.createFrom()
                .deferred(() -> ask(caller -> core.jobs.list(caller, filters.within(scope), ONE)))
                .map(page -> !page.items().isEmpty());
    }

    private static boolean isMiss(Throwable failure) {
        return failure instanceof Refusal refusal && !refusal.reason().isPassing();
    }
}
