package dev.sluice.api;

import static dev.sluice.quarkus.Calls.ask;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.access.AccessToken;
import dev.sluice.budget.Account;
import dev.sluice.budget.Use;
import dev.sluice.core.Core;
import dev.sluice.engine.Allowance;
import dev.sluice.engine.command.IdempotencyKey;
import dev.sluice.job.Limits;
import dev.sluice.job.QueueScope;
import dev.sluice.job.Refusal;
import dev.sluice.job.Trace;
import dev.sluice.service.view.BatchView;
import dev.sluice.service.view.JobView;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.smallrye.mutiny.Uni;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.core.HttpHeaders;
import java.time.Duration;
import org.jboss.resteasy.reactive.RestResponse;
import org.jspecify.annotations.Nullable;

/** What the submit of a job, a report and a batch have in common: the headers, {@code wait}, and the answer. */
record SubmitCall(HttpServerRequest request, Query query, Duration waitTime, QueueScope scope, Account account) {
    static final String IDEMPOTENCY_KEY = "Idempotency-Key";

    /** Measured: what a submit keeps of its stored work while it waits for the end. */
    private static final int BYTES_KEPT = 2500;

    static SubmitCall of(RoutingContext route) {
        HttpServerRequest request = route.request();
        Query query = Query.of(request);
        return new SubmitCall(request, query, query.waitTime(), AccessToken.queuesOf(route), Admission.account());
    }

    static RestResponse<JobView> accepted(JobView job) {
        return answer(false, "/v1/jobs/" + job.summary().id(), job);
    }

    static RestResponse<BatchView> accepted(BatchView batch) {
        return answer(false, "/v1/batches/" + batch.id(), batch);
    }

    @Nullable
    Trace trace() {
        String traceparent = request.getHeader("traceparent");
        return traceparent == null
                ? null
                : Trace.ofHeaders(
                        traceparent, String.join(",", request.headers().getAll("tracestate")));
    }

    @Nullable
    IdempotencyKey idempotency(byte[] body) {
        String header = request.getHeader(IDEMPOTENCY_KEY);
        // A reservation stands for the submit that is to follow.
        String path = request.path().replace("/jobs/reservations", "/jobs");
        return header == null ? null : IdempotencyKey.of(key(header), path + query.withoutWait(), body, scope);
    }

    /**
     * The server gives one character for each byte. A header that is a valid key in that form is stored in it, and has
     * to be found again. The rest are read as UTF-8, whose bytes can look like control characters, or be too many.
     */
    private static String key(String header) {
        int length = header.length() - (header.startsWith("\"") && header.endsWith("\"") ? 2 : 0);
        if (length <= Limits.KEY_CHARS && header.chars().noneMatch(Character::isISOControl)) {
            return header;
        }
        ByteBuf bytes = Unpooled.wrappedBuffer(header.getBytes(ISO_8859_1));
        return ByteBufUtil.isText(bytes, UTF_8) ? bytes.toString(UTF_8) : header;
    }

    /**
     * Refuses a submit that could not be held for its wait, while nothing is stored yet.
     *
     * @param answerBytes about the size of the answer that is kept meanwhile
     */
    void checkMayWait(long answerBytes) {
        if (!waitTime.isZero() && !account.mayWait(BYTES_KEPT + answerBytes)) {
            throw Allowance.tooManyWait();
        }
    }

    Uni<RestResponse<JobView>> answer(JobView stored, Core core) {
        if (waitTime.isZero()) {
            return Uni.createFrom().item(accepted(stored));
        }
        String id = stored.summary().id();
        return orAsStored(ask(caller -> core.jobs.get(caller, id, waitTime)), stored)
                .map(job -> answer(job.summary().state().isFinal(), "/v1/jobs/" + id, job));
    }

    Uni<RestResponse<BatchView>> answer(BatchView stored, Core core) {
        if (waitTime.isZero()) {
            return Uni.createFrom().item(accepted(stored));
        }
        return orAsStored(ask(caller -> core.batches.get(caller, stored.id(), waitTime)), stored)
                .map(batch -> answer(batch.finished(), "/v1/batches/" + batch.id(), batch.withJobs(stored.jobs())));
    }

    /** The work is stored, so a refusal to read it back must not look like a refusal to take it. */
    private <T> Uni<T> orAsStored(Uni<T> awaited, T stored) {
        account.release(Use.BODIES);
        account.release(Use.JOBS);
        return awaited.onFailure(Refusal.class).recoverWithItem(stored);
    }

    private static <T> RestResponse<T> answer(boolean finished, String location, T body) {
        return RestResponse.ResponseBuilder.create(
                        finished ? RestResponse.Status.OK : RestResponse.Status.ACCEPTED, body)
                .header(HttpHeaders.LOCATION, location)
                .build();
    }
}
