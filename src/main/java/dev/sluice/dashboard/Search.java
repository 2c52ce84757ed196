package dev.sluice.dashboard;

import dev.sluice.dashboard.view.Filters;
import dev.sluice.job.Refusal;
import dev.sluice.queue.Batches;
import dev.sluice.queue.Jobs;
import dev.sluice.queue.Queues;
import dev.sluice.queue.request.Paging;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import jakarta.ws.rs.core.MultivaluedMap;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;

/** Finds what a person means by a text that they have typed or pasted. */
@Singleton
class Search {
    private static final Paging ONE = Paging.of(null, 1);

    private final Jobs jobs;
    private final Batches batches;
    private final Queues queues;

    Search(Jobs jobs, Batches batches, Queues queues) {
        this.jobs = jobs;
        this.batches = batches;
        this.queues = queues;
    }

    /** The address of the first thing that the text names. */
    Uni<String> pageOf(String text) {
        List<Supplier<Uni<String>>> guesses = List.of(
                () -> jobs.get(text, Duration.ZERO).replaceWith("/jobs/" + text),
                () -> batches.get(text, Duration.ZERO)
                        .replaceWith(Filters.NONE.with("batch", text).href()),
                () -> queues.get(text).replaceWith("/queues/" + text),
                () -> listOf(Filters.NONE.with("key", text)));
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
                .failWith(() -> Refusal.notFound("there is no job with the id " + text + "; nor does it name a batch,"
                        + " a queue or a key. A finished job is kept only for its retention"));
    }

    /** The filters in an address. Spaces round a value are dropped, unless jobs have a key with just those. */
    Uni<Filters> filters(MultivaluedMap<String, String> query) {
        Filters read = Filters.NONE;
        for (String name : Filters.NAMES) {
            read = read.with(name, Fields.text(query.getFirst(name)));
        }
        Filters trimmed = read;
        String key = query.getFirst("key");
        if (key == null || key.isEmpty() || key.equals(trimmed.text("key"))) {
            return Uni.createFrom().item(trimmed);
        }
        return hasJobs(Filters.NONE.with("key", key))
                .onFailure(Search::isMiss)
                .recoverWithItem(false)
                .map(exact -> exact ? trimmed.with("key", key) : trimmed);
    }

    private Uni<String> listOf(Filters filters) {
        return hasJobs(filters).chain(found -> Uni.createFrom().item(found ? filters.href() : null));
    }

    private Uni<Boolean> hasJobs(Filters filters) {
        return Uni.createFrom()
                .deferred(() -> jobs.list(filters.parsed(), ONE))
                .map(page -> !page.items().isEmpty());
    }

    private static boolean isMiss(Throwable failure) {
        return failure instanceof Refusal refusal && !refusal.reason().isPassing();
    }
}
