package dev.sluice.client;

import static java.lang.System.Logger.Level.ERROR;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Calls the application's code for a job, and turns whatever that returns or throws into an outcome. */
final class Handlers {

    private record Type<I>(Class<I> input, Handler<I> handler) {}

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

    ObjectMapper mapper() {
        return client.mapper();
    }

    Outcome run(Claim claim, Host host) {
        try {
            return runOrThrow(claim, host);
        } catch (Throwable thrown) {
            // An interrupt that is left over would close the channel of a log file.
            Thread.interrupted();
            if (Outcome.isFullHeap(thrown)) {
                client.connection().transport().reset();
            }
            if (!claim.cancelled() || claim.decided().isPresent()) {
                Worker.LOG.log(ERROR, "An attempt of " + claim + " failed", Outcome.printable(thrown));
            }
            return Outcome.thrown(claim, thrown);
        }
    }

    /** Gives any outcome but a failure. */
    Outcome runOrThrow(Claim claim, Host host) throws Exception {
        try {
            return run(claim, host, Objects.requireNonNull(types.get(claim.type())));
        } catch (RunEnded ended) {
            if (ended.getCause() instanceof Postponed postponed) {
                return Outcome.postponed(claim, postponed.delay());
            }
            return claim.decided().orElseThrow(() -> ended);
        }
    }

    private <I> Outcome run(Claim claim, Host host, Type<I> type) throws Exception {
        var job = new Job<>(claim, type.input, mapper(), host);
        Object result = call(job, type.handler, 0);
        return Outcome.succeeded(claim, mapper(), result, job.spawned());
    }

    /** Runs one layer, and shows the middleware around it how the run has ended, whatever that layer caught or wrapped. */
    private <I> @Nullable Object call(Job<I> job, Handler<I> handler, int depth) throws Exception {
        try {
            return result(job, handler, depth);
        } catch (Exception thrown) {
            Throwable cause = Causes.unwrap(thrown);
            if (cause instanceof Postponed) {
                throw new RunEnded("the job is postponed", cause);
            }
            if (cause instanceof RunEnded ended) {
                throw ended;
            }
            throw cause instanceof StepFailed failed ? failed : thrown;
        } finally {
            job.branches().finish(depth == 0);
        }
    }

    private <I> @Nullable Object result(Job<I> job, Handler<I> handler, int depth) throws Exception {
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
                Throwable cause = Causes.unwrap(wrapped);
                if (cause instanceof Error error) {
                    throw error;
                }
                throw cause instanceof Exception exception ? exception : wrapped;
            }
        }
        future.cancel(true);
        throw new InterruptedException("told to give up");
    }
}
