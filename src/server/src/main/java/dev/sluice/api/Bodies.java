package dev.sluice.api;

import static dev.sluice.quarkus.Calls.ask;

import dev.sluice.budget.Account;
import dev.sluice.budget.Use;
import dev.sluice.engine.Caller;
import dev.sluice.job.Limits;
import dev.sluice.job.NewJob;
import dev.sluice.job.Refusal;
import dev.sluice.job.json.Json;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import io.smallrye.mutiny.subscription.UniEmitter;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import jakarta.inject.Singleton;
import jakarta.ws.rs.NotSupportedException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * Reads requests' bodies. JAX-RS would, but it answers a body past the limit with an empty 413, and nothing there keeps
 * many large bodies at once from filling the heap.
 */
@Singleton
class Bodies {
    /** So much of each body counts as part of its request, so that uploads never keep a small job out. */
    static final int SMALL_BYTES = 64 * 1024;

    private static final int BYTES_A_CHUNK = 128;

    private static final Pattern JSON =
            Pattern.compile("application/([^;]*\\+)?json\\s*(;.*)?", Pattern.CASE_INSENSITIVE);

    static Refusal tooMany() {
        return Refusal.full("too many large requests are arriving at once; try again");
    }

    static Refusal tooLarge(int limit) {
        return Refusal.tooLarge(
                limit == Limits.JOB_BYTES
                        ? "a job, or a queue's settings, may have 1 MiB"
                        : "an upload, a batch or a schedule may have 16 MiB, and a job 1 MiB; split it, or give a report's source as a URL");
    }

    /** 0 for a body that comes in chunks. */
    static long declaredLength(HttpServerRequest request) {
        String length = request.getHeader(HttpHeaders.CONTENT_LENGTH);
        return length == null ? 0 : Long.parseLong(length);
    }

    /** Lets a refused body pass unread, because many clients look at the answer only once they have sent it all. */
    static void discard(HttpServerRequest request) {
        if (!request.isEnded()) {
            request.handler(chunk -> {}).endHandler(ended -> {}).resume();
        }
    }

    <T> Uni<T> json(HttpServerRequest request, Function<byte[], Uni<T>> use) {
        checkIsJson(request);
        return read(request, Limits.JOB_BYTES, use);
    }

    <R, T> Uni<T> json(HttpServerRequest request, Class<R> type, BiFunction<Caller, R, CompletableFuture<T>> call) {
        return json(request, asking(type, call));
    }

    <R, T> Uni<T> largeJson(
            HttpServerRequest request, Class<R> type, BiFunction<Caller, R, CompletableFuture<T>> call) {
        return largeJson(request, asking(type, call));
    }

    <T> Uni<T> largeJson(HttpServerRequest request, Function<byte[], Uni<T>> use) {
        checkIsJson(request);
        Account account = Admission.account();
        return large(request, json -> {
            takeJobs(account, json);
            return use.apply(json);
        });
    }

    /** A body that may be large and seldom is, and so is worth no hop to the worker pool unless it is. */
    <R, T> Uni<T> usuallySmall(
            HttpServerRequest request, Class<R> type, BiFunction<Caller, R, CompletableFuture<T>> call) {
        Function<byte[], Uni<T>> use = asking(type, call);
        checkIsJson(request);
        long length = declaredLength(request);
        return length > 0 && length <= SMALL_BYTES ? read(request, SMALL_BYTES, use) : largeJson(request, use);
    }

    /** For a body that may be left out, and whose type a library then sets as it likes. */
    <T> Uni<T> ofAnyType(HttpServerRequest request, Function<byte[], Uni<T>> use) {
        return read(request, Limits.JOB_BYTES, use);
    }

    <T> Uni<T> usuallySmallOfAnyType(HttpServerRequest request, Function<byte[], Uni<T>> use) {
        long length = declaredLength(request);
        return length > 0 && length <= SMALL_BYTES ? read(request, SMALL_BYTES, use) : large(request, use);
    }

    /** It is used on the worker pool, since parsing or hashing so much would hold up an event loop. */
    <T> Uni<T> large(HttpServerRequest request, Function<byte[], Uni<T>> use) {
        return read(
                request,
                Limits.UPLOAD_BYTES,
                bytes -> Uni.createFrom()
                        .<T>deferred(() -> use.apply(bytes))
                        .runSubscriptionOn(Infrastructure.getDefaultWorkerPool()));
    }

    /** The body counts against the budget until its answer has left, which may repeat it. */
    private <T> Uni<T> read(HttpServerRequest request, int limit, Function<byte[], Uni<T>> use) {
        Body body = new Body(request, limit, Admission.account());
        return Uni.createFrom().<byte[]>emitter(body::read).chain(use::apply);
    }

    private static <R, T> Function<byte[], Uni<T>> asking(
            Class<R> type, BiFunction<Caller, R, CompletableFuture<T>> call) {
        return json -> ask(caller -> call.apply(caller, Json.read(json, type)));
    }

    /** Every job is a JSON object, so the braces bound their number before any is parsed. One body always fits. */
    private static void takeJobs(Account account, byte[] json) {
        long braces = 0;
        for (int at = 0; at < json.length && braces < Limits.BATCH_JOBS; at++) {
            braces += json[at] == '{' ? 1 : 0;
        }
        long cost = braces * NewJob.OVERHEAD_BYTES - SMALL_BYTES;
        if (cost > 0 && !account.take(Use.JOBS, cost)) {
            throw Refusal.unavailable("too many jobs are arriving at once for this service's memory; try again");
        }
    }

    private static void checkIsJson(HttpServerRequest request) {
        String type = request.getHeader(HttpHeaders.CONTENT_TYPE);
        if (type != null
                && !type.equals("application/json")
                && !JSON.matcher(type).matches()) {
            throw new NotSupportedException();
        }
    }

    /** One body as it arrives, on its connection's event loop. */
    private static final class Body {
        private final List<Buffer> chunks = new ArrayList<>();
        private final Account account;
        private final HttpServerRequest request;
        private final int limit;
        private int length;

        Body(HttpServerRequest request, int limit, Account account) {
            this.account = account;
            this.request = request;
            this.limit = limit;
        }

        void read(UniEmitter<? super byte[]> whole) {
            if (declaredLength(request) > limit) {
                refuse(tooLarge(limit), whole);
            } else if (request.isEnded()) {
                whole.complete(joined());
            } else {
                if (request.headers().contains(HttpHeaders.EXPECT, HttpHeaders.CONTINUE, true)) {
                    request.response().writeContinue();
                }
                account.awaitsCaller(true);
                request.handler(chunk -> add(chunk, whole))
                        .exceptionHandler(broken -> whole.fail(Refusal.invalid("the body broke off")))
                        .endHandler(ended -> whole.complete(joined()))
                        .resume();
            }
        }

        private void add(Buffer chunk, UniEmitter<? super byte[]> whole) {
            int before = length;
            chunks.add(chunk);
            length += chunk.length();
            if (length / SMALL_BYTES > before / SMALL_BYTES) {
                account.awaitsCaller(true);
            }
            if (length > limit) {
                refuse(tooLarge(limit), whole);
            } else if (!take(Math.max(BYTES_A_CHUNK, chunk.length()))) {
                refuse(tooMany(), whole);
            }
        }

        /** What is small is counted twice, for what it is parsed into. */
        private boolean take(long bytes) {
            return length <= Account.TINY_BYTES
                    ? account.take(Use.REQUESTS, 2 * bytes)
                    : (length <= SMALL_BYTES && account.takeSmall(2 * bytes)) || account.take(Use.BODIES, bytes);
        }

        private void refuse(Refusal refusal, UniEmitter<? super byte[]> whole) {
            chunks.clear();
            account.release(Use.BODIES);
            discard(request);
            whole.fail(refusal);
        }

        private byte[] joined() {
            account.awaitsCaller(false);
            byte[] bytes = new byte[length];
            int at = 0;
            for (Buffer chunk : chunks) {
                chunk.getBytes(bytes, at);
                at += chunk.length();
            }
            chunks.clear();
            return bytes;
        }
    }
}
