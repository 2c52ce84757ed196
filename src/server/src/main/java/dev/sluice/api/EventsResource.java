package dev.sluice.api;

import static dev.sluice.quarkus.Calls.ask;
import static jakarta.ws.rs.core.MediaType.APPLICATION_JSON;
import static jakarta.ws.rs.core.MediaType.SERVER_SENT_EVENTS;

import dev.sluice.access.AccessToken;
import dev.sluice.access.Needs;
import dev.sluice.access.Scope;
import dev.sluice.budget.Account;
import dev.sluice.core.Core;
import dev.sluice.engine.Allowance;
import dev.sluice.engine.Caller;
import dev.sluice.job.QueueScope;
import dev.sluice.job.Refusal;
import dev.sluice.service.Futures;
import dev.sluice.service.request.EventCursor;
import dev.sluice.service.view.Events;
import io.smallrye.mutiny.Uni;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.enums.ParameterIn;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;

/** A job's server-sent events. It writes the answer itself, since it reads on only once a piece has left, and gives back that piece's memory. */
@Path("/v1/jobs")
@Tag(name = "Jobs")
public class EventsResource {
    static final int MOST_STREAMS = 2000;

    private static final String LAST_EVENT_ID = "Last-Event-ID";

    /** Less than a proxy's patience with a silent answer. */
    private static final Duration KEEP_ALIVE = Duration.ofSeconds(15);

    private final Semaphore streams = new Semaphore(MOST_STREAMS);
    private final Core core;

    EventsResource(Core core) {
        this.core = core;
    }

    @GET
    @Path("{id}/events")
    @Needs(Scope.READ)
    @Produces({SERVER_SENT_EVENTS, APPLICATION_JSON})
    @Operation(operationId = "followJob", summary = "Follow a job's state, progress, log and steps until it is final")
    @Parameter(ref = LAST_EVENT_ID, in = ParameterIn.HEADER)
    @APIResponse(
            responseCode = "200",
            description = "The events state, progress, log and step",
            content = @Content(mediaType = SERVER_SENT_EVENTS))
    @APIResponse(responseCode = "204", description = "Last-Event-ID was the final event")
    public Uni<Void> follow(String id, RoutingContext route) {
        String last = route.request().getHeader(LAST_EVENT_ID);
        EventCursor seen = last == null || last.isEmpty() ? EventCursor.START : EventCursor.parse(last);
        Account account = Admission.account();
        if (!account.mayWait(Account.TINY_BYTES)) {
            throw Allowance.tooManyWait();
        }
        if (!streams.tryAcquire()) {
            throw Refusal.full("a replica serves " + MOST_STREAMS + " streams of events at once; try again");
        }
        route.addEndHandler(ended -> streams.release());
        return ask(caller -> new EventStream(caller, id, route, account).from(seen));
    }

    /** On its request's event loop. */
    private final class EventStream {
        private final Caller caller;
        private final String id;
        private final QueueScope scope;
        private final HttpServerResponse response;
        private final boolean isHead;
        private final Account account;
        private final Runnable giveBackPiece;
        private EventCursor cursor = EventCursor.START;

        EventStream(Caller caller, String id, RoutingContext route, Account account) {
            this.caller = caller;
            this.id = id;
            this.account = account;
            scope = AccessToken.queuesOf(route);
            response = route.response();
            isHead = HttpMethod.HEAD.equals(route.request().method());
            giveBackPiece = account.mark();
        }

        CompletableFuture<Void> from(EventCursor seen) {
            cursor = seen;
            return Futures.repeat(() -> (response.headWritten()
                                    ? core.followers.await(caller, id, cursor, KEEP_ALIVE, scope)
                                    : core.followers.read(caller, id, cursor, scope))
                            .thenCompose(this::send))
                    // Once it has begun it can only end. Its follower then asks again, and hears why.
                    .exceptionallyCompose(failure -> response.headWritten()
                            ? CompletableFuture.completedFuture(null)
                            : CompletableFuture.failedFuture(failure));
        }

        /** Says whether more is to follow. */
        private CompletableFuture<Boolean> send(Events events) {
            if (!response.headWritten()) {
                if (events.last() && events.items().isEmpty()) {
                    return CompletableFuture.completedFuture(false);
                }
                response.setChunked(true)
                        .putHeader(HttpHeaders.CONTENT_TYPE, SERVER_SENT_EVENTS)
                        .putHeader(HttpHeaders.CACHE_CONTROL, "no-cache")
                        // Or nginx would hold the events back.
                        .putHeader("X-Accel-Buffering", "no");
            }
            Buffer piece = Buffer.buffer(events.items().isEmpty() ? ":\n\n" : "");
            events.items().forEach(event -> piece.appendString(event.text()));
            cursor = events.next();
            boolean goesOn = !events.last() && !isHead;
            account.awaitsCaller(true);
            return caller.await(response.write(piece).toCompletionStage().toCompletableFuture())
                    .thenApply(left -> {
                        account.awaitsCaller(false);
                        giveBackPiece.run();
                        return goesOn;
                    });
        }
    }
}
