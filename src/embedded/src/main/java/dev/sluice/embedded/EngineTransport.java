package dev.sluice.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.sluice.client.spi.Transport;
import dev.sluice.core.Core;
import dev.sluice.engine.Allowance;
import dev.sluice.engine.Caller;
import dev.sluice.job.Refusal;
import dev.sluice.job.json.Json;
import dev.sluice.service.Futures;
import dev.sluice.service.view.Events;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.jboss.logging.Logger;

/** Answers the client's calls from the core, as a server would. The calling thread reads and writes the JSON, and waits. */
final class EngineTransport implements Transport {
    private static final Logger LOG = Logger.getLogger(EngineTransport.class);

    final Routes routes;

    private volatile boolean closed;

    EngineTransport(Core core) {
        routes = new Routes(core);
    }

    /** The refusal's message, with the mend that an application has. */
    static String detail(Refusal refusal) {
        return refusal.isOfUnknownQueue()
                ? refusal.getMessage() + ", as do sluice.queues.NAME.capacity and Sluice.queue"
                : refusal.getMessage();
    }

    @Override
    public Response exchange(Request request) throws IOException, InterruptedException {
        try {
            Object answer = await(request.timeout(), caller -> routes.answer(caller, request));
            byte[] body = answer instanceof Events events
                    ? serverSent(events)
                    : Json.write(answer).bytes();
            return new Response(200, body, Duration.ZERO);
        } catch (Refusal refusal) {
            return problem(refusal.reason().status, detail(refusal));
        } catch (ExecutionException fault) {
            LOG.error("A call to the engine failed", fault.getCause());
            return problem(500, "the engine failed; see the log");
        }
    }

    /** The stream ends after the events that there are, and the client opens it again for more. */
    @Override
    public Opened open(Request request) throws IOException, InterruptedException {
        Response response = exchange(request);
        return new Opened(response, response.status() == 200 ? new ByteArrayInputStream(response.body()) : null);
    }

    /** @throws Refusal as the core's answer does */
    <T> T await(Duration timeout, Function<Caller, CompletableFuture<T>> call)
            throws IOException, InterruptedException, ExecutionException {
        if (closed) {
            throw new IllegalStateException("this Sluice is closed");
        }
        Caller caller = new Caller(Runnable::run, Allowance.ANY);
        try {
            return call.apply(caller).get(timeout.toNanos(), TimeUnit.NANOSECONDS);
        } catch (ExecutionException failure) {
            if (failure.getCause() != null && Futures.cause(failure.getCause()) instanceof Refusal refusal) {
                throw refusal;
            }
            throw failure;
        } catch (TimeoutException late) {
            caller.hangUp();
            throw new IOException("it took longer than " + timeout.toSeconds() + " s", late);
        } catch (InterruptedException stopped) {
            caller.hangUp();
            throw stopped;
        }
    }

    void close() {
        closed = true;
    }

    @Override
    public String toString() {
        return "the embedded engine";
    }

    private static byte[] serverSent(Events events) {
        return events.items().stream()
                .map(Events.Event::text)
                .collect(joining())
                .getBytes(UTF_8);
    }

    private static Response problem(int status, String detail) {
        return new Response(
                status, Json.write(Map.of("detail", detail, "server", "sluice")).bytes(), Duration.ZERO);
    }
}
