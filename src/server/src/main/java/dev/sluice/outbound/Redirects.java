package dev.sluice.outbound;

import static io.vertx.core.http.HttpHeaders.LOCATION;

import dev.sluice.job.JobFailure;
import dev.sluice.job.Refusal;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.util.Set;
import java.util.function.Supplier;

/** Follows a GET's redirects. Each hop is a call of its own, so each passes the guard. */
@Singleton
class Redirects {
    private static final int MOST = 5;
    private static final Set<Integer> STATUSES = Set.of(301, 302, 303, 307, 308);

    private final HttpCaller caller;

    Redirects(HttpCaller caller) {
        this.caller = caller;
    }

    /** Only the last response reaches the reader. */
    <T> Uni<T> follow(Request first, ResponseReader<T> reader) {
        return hop(first, first, 0, reader);
    }

    private <T> Uni<T> hop(Request first, Request request, int followed, ResponseReader<T> reader) {
        ResponseReader<Supplier<Uni<T>>> nextStep = response -> {
            String location = response.header(LOCATION);
            if (location == null || !STATUSES.contains(response.status())) {
                return reader.read(response)
                        .map(result -> () -> Uni.createFrom().item(result));
            }
            if (followed == MOST) {
                throw JobFailure.permanent("more than " + MOST + " redirects");
            }
            Request next = first.redirectedTo(destination(request, location));
            // Reading to the end keeps the connection, which the next hop is likely to want.
            return response.stream(unwanted -> {}).map(ended -> () -> hop(first, next, followed + 1, reader));
        };
        return caller.call(request, nextStep).chain(Supplier::get);
    }

    private static Destination destination(Request from, String location) {
        try {
            return from.destination().follow(location);
        } catch (Refusal unusable) {
            throw JobFailure.permanent(unusable.getMessage());
        }
    }
}
