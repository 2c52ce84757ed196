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
import jakarta.ws.rs.core.Response;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Finds what a person means by a text that they have typed or pasted. */
@Singleton
class Search {
    private static final Paging ONE = Paging.of(null, 1);
    private static final int CHOICES = 20;

    private final Core core;

    Search(Core core) {
        this.core = core;
    }

    /** Leads to what the text names, or offers a choice if it stands for several things. */
    Uni<Response> find(String text, QueueScope scope) {
        List<Supplier<Uni<String>>> pages = List.of(
                () -> ask(caller -> core.jobs.get(caller, text, Duration.ZERO))
                        .call(() -> ask(caller -> core.jobs.check(caller, text, scope)))
                        .replaceWith("/jobs/" + text),
                () -> ask(caller -> core.batches.get(caller, text, Duration.ZERO))
                        .call(() -> ask(caller -> core.batches.check(caller, text, scope)))
                        .replaceWith("/batches/" + text),
                () -> ask(caller -> core.queues.get(caller, text))
                        .invoke(() -> scope.check(text))
                        .replaceWith("/queues/" + text));
        return hits(pages.stream())
                .toUni()
                .map(page -> page == null ? null : Answers.seeOther(page))
                .onItem()
                .ifNull()
                .switchTo(() -> lists(text, scope).chain(lists -> choose(text, lists)));
    }

    /** The filters in an address. Spaces round a value are dropped, unless jobs match with them. */
    Uni<Filters> filters(MultivaluedMap<String, String> query, QueueScope scope) {
        Filters trimmed = Filters.of(query, String::strip);
        Filters exact = Filters.of(query, UnaryOperator.identity());
        return exact.equals(trimmed)
                ? Uni.createFrom().item(trimmed)
                : hasJobs(exact.in(null), scope)
                        .map(found -> found ? exact : trimmed)
                        .onFailure(Search::isMiss)
                        .recoverWithItem(trimmed);
    }

    /** Errors have no index, so they are searched only if nothing else is found. */
    private Uni<List<Filters>> lists(String text, QueueScope scope) {
        Stream<Filters> whole = Stream.of("label", "key").map(name -> Filters.NONE.with(name, text));
        return Uni.createFrom()
                .deferred(() -> ask(caller -> core.surroundings.labelNames(caller, text)))
                .onFailure(Search::isMiss)
                .recoverWithItem(List.of())
                .map(names -> names.stream()
                        .map(name -> name.endsWith(":")
                                ? Filters.NONE.with(name.replace(":", ""), text)
                                : Filters.NONE.with("label", name + ":" + text)))
                .onItem()
                .transformToMulti(labels -> withJobs(Stream.concat(whole, labels), scope))
                .onCompletion()
                .ifEmpty()
                .switchTo(() -> withJobs(Stream.of(Filters.NONE.with("error", text)), scope))
                .select()
                .first(CHOICES)
                .collect()
                .asList();
    }

    private static Uni<Response> choose(String text, List<Filters> lists) {
        if (lists.isEmpty()) {
            throw Refusal.notFound(
                    "there is no job with the id " + text + "; nor is it a batch's id, a queue, a label or"
                            + " its value, a key, a unique name or part of an error. A finished job is kept only for its retention");
        }
        return lists.size() == 1
                ? Uni.createFrom().item(Answers.seeOther(lists.get(0).href()))
                : Answers.page(Uni.createFrom().item(lists), matches -> Templates.found(text, matches));
    }

    private Multi<Filters> withJobs(Stream<Filters> lists, QueueScope scope) {
        return hits(lists.map(filters -> () -> hasJobs(filters, scope).map(found -> found ? filters : null)));
    }

    /** Tries the guesses one after another, and leaves out those that are refused or give null. */
    private static <T> Multi<T> hits(Stream<Supplier<Uni<T>>> guesses) {
        return Multi.createFrom()
                .items(guesses)
                .onItem()
                .transformToUniAndConcatenate(guess -> Uni.createFrom()
                        .<T>deferred(guess::get)
                        .onFailure(Search::isMiss)
                        .recoverWithNull());
    }

    private Uni<Boolean> hasJobs(Filters filters, QueueScope scope) {
        return Uni.createFrom()
                .deferred(() -> ask(caller -> core.jobs.list(caller, filters.within(scope), ONE)))
                .map(page -> !page.items().isEmpty());
    }

    static boolean isMiss(Throwable failure) {
        return failure instanceof Refusal refusal && !refusal.reason().isPassing();
    }
}
