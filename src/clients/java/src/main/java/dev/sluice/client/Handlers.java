package dev.sluice.client;

import static java.lang.System.Logger.Level.ERROR;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.http.HttpRequest;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Calls the application's code for a job, and turns whatever that returns or throws into an outcome. */
final class Handlers {

    private record Type<I>(Class<I> input, Handler<I> handler) {}

    private record ClaimHost(Claim claim, Client client) implements Job.Host {

        @Override
        public boolean cancelled() {
            return claim.cancelled();
        }

        @Override
        public void progress(long done, long total) {
            claim.progress = new Claim.Progress(done, total);
        }

        @Override
        public void save(Object checkpoint) throws InterruptedException {
            var body = Map.of("items", List.of(Map.of("claim", claim.token, "checkpoint", checkpoint)));
            Connection connection = client.connection();
            HttpRequest.Builder request =
                    connection.request("POST", Heartbeats.PATH, Json.write(client.mapper(), body));
            boolean interrupted = Thread.interrupted();
            try {
                JsonNode answer = connection.resend(
                        request, Connection.statuses("items", 1), failure -> !failure.refused() && !claim.dropped());
                Heartbeats.heed(claim, answer.path("items").path(0));
            } finally {
                if (interrupted) {
                    Thread.currentThread().interrupt();
                }
            }
        }

        @Override
        public List<StepResult> results() {
            return client.results(claim.id());
        }
    }

    private final Client client;

    // Both are filled before the worker runs.
    private final Map<String, Type<?>> types = new LinkedHashMap<>();
    private final List<Middleware> middleware = new ArrayList<>();

    Handlers(Client client) {
        this.client = client;
    }

    <I> void add(String type, Class<I> input, Handler<I> handler) {
        if (types.putIfAbsent(type, new Type<>(input, handler)) != null) {
            throw new IllegalArgumentException("the type " + type + " has a handler already");
        }
    }

    void add(Middleware innermost) {
        middleware.add(innermost);
    }

    List<String> types() {
        return List.copyOf(types.keySet());
    }

    Outcome run(Claim claim) {
        try {
            return run(claim, Objects.requireNonNull(types.get(claim.type())));
        } catch (Throwable thrown) {
            // An interrupt that is left over would close the channel of a log file.
            Thread.interrupted();
            if (Outcome.isFullHeap(thrown)) {
                client.connection().transport().reset();
            }
            if (!claim.cancelled() && !(thrown instanceof Postponed)) {
                Worker.LOG.log(ERROR, "An attempt of " + claim + " failed", Outcome.printable(thrown));
            }
            return Outcome.thrown(claim, thrown);
        }
    }

    private <I> Outcome run(Claim claim, Type<I> type) throws Exception {
        var job = new Job<>(claim.item, type.input, client.mapper(), new ClaimHost(claim, client));
        Object result = call(job, type.handler, 0);
        return Outcome.succeeded(claim, client.mapper(), result, job.spawned());
    }

    private <I> @Nullable Object call(Job<I> job, Handler<I> handler, int depth) throws Exception {
        Object result = depth < middleware.size()
                ? middleware.get(depth).run(job, () -> call(job, handler, depth + 1))
                : handler.run(job);
        for (Future<?> future = Deferred.start(result); future != null; future = Deferred.start(result)) {
            result = await(job, future);
        }
        return result;
    }

    private static @Nullable Object await(Job<?> job, Future<?> future) throws Exception {
        while (!job.cancelled()) {
            try {
                return future.get();
            } catch (InterruptedException e) {
                // It may be one that the handler left behind, and so the loop asks.
            } catch (ExecutionException wrapped) {
                Throwable cause = unwrap(wrapped);
                if (cause instanceof Error error) {
                    throw error;
                }
                throw cause instanceof Exception exception ? exception : wrapped;
            }
        }
        future.cancel(true);
        throw new InterruptedException("told to give up");
    }

    private static Throwable unwrap(Throwable thrown) {
        boolean wrapper = thrown instanceof ExecutionException || thrown instanceof CompletionException;
        return wrapper && thrown.getCause() != null ? unwrap(thrown.getCause()) : thrown;
    }
}
