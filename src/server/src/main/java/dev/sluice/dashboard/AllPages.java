package dev.sluice.dashboard;

import static dev.sluice.quarkus.Calls.ask;

import dev.sluice.engine.Caller;
import dev.sluice.service.request.Paging;
import dev.sluice.service.view.Page;
import io.smallrye.mutiny.Uni;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a list to its end. */
final class AllPages {
    private AllPages() {}

    static <T> Uni<List<T>> of(BiFunction<Caller, Paging, CompletableFuture<Page<T>>> list) {
        return from(null, list);
    }

    private static <T> Uni<List<T>> from(
            @Nullable String cursor, BiFunction<Caller, Paging, CompletableFuture<Page<T>>> list) {
        return ask(caller -> list.apply(caller, Paging.of(cursor, Paging.MAX_LIMIT)))
                .chain(page -> page.next() == null
                        ? Uni.createFrom().item(page.items())
                        : from(page.next(), list)
                                .map(rest -> Stream.concat(page.items().stream(), rest.stream())
                                        .toList()));
    }
}
