package dev.sluice.embedded;

import static dev.sluice.job.QueueScope.ALL;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.client.spi.Transport.Request;
import dev.sluice.core.Core;
import dev.sluice.engine.Caller;
import dev.sluice.engine.command.IdempotencyKey;
import dev.sluice.job.JobSpec;
import dev.sluice.job.NewJob;
import dev.sluice.job.Refusal;
import dev.sluice.job.Times;
import dev.sluice.job.Trace;
import dev.sluice.job.json.Json;
import dev.sluice.schedule.ScheduleRequest;
import dev.sluice.service.Futures;
import dev.sluice.service.request.EventCursor;
import dev.sluice.service.request.Paging;
import dev.sluice.service.request.QueueRequest;
import dev.sluice.service.request.SignalRequest;
import dev.sluice.service.view.Events;
import dev.sluice.service.view.JobView;
import dev.sluice.worker.ClaimRequest;
import dev.sluice.worker.HeartbeatRequest;
import dev.sluice.worker.SettleRequest;
import dev.sluice.worker.StepRequest;
import dev.sluice.worker.StopRequest;
import dev.sluice.worker.TypeRequest;
import java.net.URLDecoder;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The routes of the API that the Java client calls. */
final class Routes {
    /** Short, since a follower that another thread has closed notices only then. */
    private static final Duration FOR_EVENTS = Duration.ofSeconds(1);

    /** While it is set, the job of a committed transaction needs no room: it could wait only in memory, and would be lost. */
    volatile boolean stopping;

    /** The queues to which this process has sent a job with a key or a unique name through the outbox. */
    private final Set<String> ordered = ConcurrentHashMap.newKeySet();

    private final Core core;

    Routes(Core core) {
        this.core = core;
    }

    static @Nullable Trace traceIn(Map<String, String> headers) {
        String parent = headers.get("traceparent");
        return parent == null ? null : Trace.ofHeaders(parent, headers.getOrDefault("tracestate", ""));
    }

    CompletableFuture<?> answer(Caller caller, Request request) {
        byte[] body = request.body();
        return switch (request.path()) {
            case "/v1/jobs" -> submit(caller, job(request), key(request, "/v1/jobs"));
            case "/v1/jobs/reservations" -> core.jobs.reserve(caller, job(request), key(request, "/v1/jobs"), ALL);
            case "/v1/batches" ->
                core.batches.submit(
                        caller,
                        core.submissions.batch(body, traceIn(request.headers())),
                        key(request, "/v1/batches"),
                        ALL);
            case "/v1/signals" -> signal(caller, request);
            case "/v1/claims" -> core.claims.claim(caller, Json.read(body, ClaimRequest.class), ALL);
            case "/v1/claims/settle" -> core.claims.settle(caller, Json.read(body, SettleRequest.class), ALL);
            case "/v1/claims/heartbeat" -> core.claims.heartbeat(caller, Json.read(body, HeartbeatRequest.class), ALL);
            case "/v1/claims/steps" -> core.claims.steps(caller, Json.read(body, StepRequest.class), ALL);
            case "/v1/claims/stop" -> core.claims.stop(caller, Json.read(body, StopRequest.class));
            default -> named(caller, request);
        };
    }

    /** Hears of a job that is written to the outbox. */
    void joined(JobSpec job) {
        if (hasOrder(job)) {
            ordered.add(job.queue());
        }
    }

    /** A job must not pass one whose transaction committed before. */
    private CompletableFuture<?> submit(Caller caller, NewJob job, @Nullable IdempotencyKey key) {
        Supplier<CompletableFuture<JobView>> submit =
                () -> stopping ? core.jobs.submitLast(caller, job, key) : core.jobs.submit(caller, job, key, ALL);
        return hasOrder(job.spec()) && ordered.contains(job.spec().queue())
                ? core.relay.catchUp().thenCompose(relayed -> submit.get())
                : submit.get();
    }

    private static boolean hasOrder(JobSpec job) {
        return job.key() != null || job.options().unique() != null;
    }

    /** Those whose third part is a name or an id. */
    private CompletableFuture<?> named(Caller caller, Request request) {
        String[] pathAndQuery = request.path().split("\\?", 2);
        String[] parts = pathAndQuery[0].split("/", -1);
        Query query = Query.of(pathAndQuery.length == 2 ? pathAndQuery[1] : "");
        String name = URLDecoder.decode(parts[3], UTF_8);
        parts[3] = "*";
        byte[] body = request.body();
        return switch (request.method() + " " + String.join("/", parts)) {
            case "GET /v1/jobs/*" -> ofJob(caller, name, () -> core.jobs.get(caller, name, query.patience()));
            case "POST /v1/jobs/*/cancel" -> ofJob(caller, name, () -> core.jobs.cancel(caller, name, ALL));
            case "GET /v1/jobs/*/results" ->
                ofJob(caller, name, () -> core.jobs.results(caller, name, query.paging(), ALL));
            case "GET /v1/jobs/*/steps" ->
                ofJob(caller, name, () -> core.functions.steps(caller, name, query.paging(), ALL));
            case "GET /v1/jobs/*/logs" -> ofJob(caller, name, () -> core.jobs.logs(caller, name, query.paging(), ALL));
            case "GET /v1/jobs/*/events" -> ofJob(caller, name, () -> events(caller, name, request));
            case "GET /v1/batches/*" -> core.batches.get(caller, name, query.patience());
            case "PUT /v1/types/*" -> core.types.put(caller, name, Json.read(body, TypeRequest.class));
            case "PUT /v1/queues/*" -> core.queues.put(caller, name, Json.read(body, QueueRequest.class));
            case "PUT /v1/schedules/*" -> core.schedules.declare(caller, name, Json.read(body, ScheduleRequest.class));
            default -> throw Refusal.notFound("only a server answers " + request.method() + " " + request.path());
        };
    }

    private CompletableFuture<Events> events(Caller caller, String id, Request request) {
        String last = request.headers().get("Last-Event-ID");
        return last == null
                ? core.followers.read(caller, id, EventCursor.START, ALL)
                : core.followers.await(caller, id, EventCursor.parse(last), FOR_EVENTS, ALL);
    }

    private CompletableFuture<?> signal(Caller caller, Request request) {
        SignalRequest signal = Json.read(request.body(), SignalRequest.class);
        return ofJob(
                caller, signal.job(), () -> core.functions.signal(caller, signal, key(request, "/v1/signals"), ALL));
    }

    /** A job whose transaction has committed may be in the outbox still, and then the client is to ask again. */
    private <T> CompletableFuture<T> ofJob(Caller caller, @Nullable String id, Supplier<CompletableFuture<T>> call) {
        if (id == null || core.store.replicas().isEmpty()) {
            return call.get();
        }
        return call.get().exceptionallyCompose(failure -> {
            if (!(Futures.cause(failure) instanceof Refusal refusal) || refusal.reason() != Refusal.Reason.NOT_FOUND) {
                return CompletableFuture.failedFuture(failure);
            }
            return core.reader
                    .read(caller, tables -> tables.outbox().orElseThrow().holds(id))
                    .thenCompose(onItsWay -> onItsWay
                            ? CompletableFuture.failedFuture(
                                    Refusal.unavailable("the job " + id + " waits in the outbox"))
                            : call.get());
        });
    }

    private NewJob job(Request request) {
        return core.submissions.job(request.body(), traceIn(request.headers()));
    }

    private static @Nullable IdempotencyKey key(Request request, String route) {
        String key = request.headers().get("Idempotency-Key");
        return key == null ? null : IdempotencyKey.of(key, route, request.body(), ALL);
    }

    private record Query(Map<String, String> values) {
        static Query of(String text) {
            Map<String, String> values = new HashMap<>();
            for (String parameter : text.split("&", -1)) {
                String[] pair = parameter.split("=", 2);
                values.put(pair[0], pair.length == 2 ? URLDecoder.decode(pair[1], UTF_8) : "");
            }
            return new Query(values);
        }

        Duration patience() {
            return Times.duration("wait", values.getOrDefault("wait", "0s"), Duration.ZERO, Times.LONGEST);
        }

        Paging paging() {
            String limit = values.get("limit");
            return Paging.of(values.get("cursor"), limit == null ? Paging.DEFAULT_LIMIT : Integer.parseInt(limit));
        }
    }
}
