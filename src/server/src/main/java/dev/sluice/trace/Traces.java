package dev.sluice.trace;

import dev.sluice.engine.state.Effects;
import dev.sluice.job.Job;
import dev.sluice.job.JobSpec;
import dev.sluice.job.Masks;
import dev.sluice.job.NewBatch;
import dev.sluice.job.NewJob;
import dev.sluice.job.Refusal;
import dev.sluice.job.Trace;
import dev.sluice.service.Futures;
import dev.sluice.service.Tracing;
import dev.sluice.service.view.BatchView;
import dev.sluice.service.view.JobView;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.common.AttributesBuilder;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.sdk.OpenTelemetrySdk;
import io.quarkus.arc.ClientProxy;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Puts a span around each submit, and says which trace an attempt hands to its target, command or worker. */
final class Traces implements Tracing {
    static final String JOB_ID = "messaging.message.id";
    static final String ERROR_TYPE = "error.type";

    private final Tracer tracer;
    private final AttemptSpans attempts;

    Traces(OpenTelemetry telemetry, SpanIds ids) {
        tracer = telemetry.getTracer("sluice");
        attempts = new AttemptSpans(
                tracer,
                ids,
                ((OpenTelemetrySdk) ClientProxy.unwrap(telemetry))
                        .getSdkTracerProvider()
                        .getSampler());
    }

    /** The attempt's own span. */
    @Override
    public Trace ofAttempt(Job running) {
        return attempts.of(running);
    }

    @Override
    public void committed(Effects effects, Instant now) {
        attempts.committed(effects, now);
    }

    @Override
    public CompletableFuture<JobView> submit(NewJob job, Function<NewJob, CompletableFuture<JobView>> store) {

        return around(
                job.spec().type(),
                List.of(job),
                span -> store.apply(inside(span, job)).thenApply(stored -> {
                    span.setAttribute(JOB_ID, stored.summary().id());
                    return stored;
                }));
    }

    @Override
    public CompletableFuture<BatchView> submit(NewBatch batch, Function<NewBatch, CompletableFuture<BatchView>> store) {

        return around("batch", batch.jobs(), span -> {
            List<NewJob> jobs =
                    batch.jobs().stream().map(job -> inside(span, job)).toList();
            span.setAttribute("messaging.batch.message_count", jobs.size());
            return store.apply(new NewBatch(jobs, batch.callback())).thenApply(stored -> {
                span.setAttribute("sluice.batch", stored.id());
                return stored;
            });
        });
    }

    /** As OpenTelemetry's conventions for messaging name them. Of several jobs, it gives only what all have in common. */
    static Attributes attributes(String name, String type, List<JobSpec> jobs) {
        AttributesBuilder attributes = Attributes.builder()
                .put("messaging.system", "sluice")
                .put("messaging.operation.name", name)
                .put("messaging.operation.type", type);
        JobSpec first = jobs.get(0);
        if (jobs.stream().allMatch(job -> job.queue().equals(first.queue()))) {
            attributes.put("messaging.destination.name", first.queue());
        }
        if (jobs.stream().allMatch(job -> job.type().equals(first.type()))) {
            attributes.put("sluice.type", first.type());
        }
        return attributes.build();
    }

    private <T> CompletableFuture<T> around(
            String what, List<NewJob> jobs, Function<Span, CompletableFuture<T>> submit) {
        Span span = tracer.spanBuilder("submit " + what)
                .setParent(Headers.context(jobs.get(0).spec().trace()))
                .setSpanKind(SpanKind.PRODUCER)
                .setAllAttributes(attributes(
                        "submit", "send", jobs.stream().map(NewJob::spec).toList()))
                .startSpan();
        return submit.apply(span).whenComplete((stored, failure) -> {
            Throwable cause = failure == null ? null : Futures.cause(failure);
            if (cause != null && !(cause instanceof CancellationException)) {
                span.setStatus(StatusCode.ERROR, Masks.urls(String.valueOf(cause.getMessage())))
                        .setAttribute(
                                ERROR_TYPE,
                                cause instanceof Refusal refusal
                                        ? refusal.reason().name()
                                        : "_OTHER");
            }
            span.end();
        });
    }

    private static NewJob inside(Span span, NewJob job) {
        return job.with(
                job.spec().in(Headers.trace(span.getSpanContext(), job.spec().trace())));
    }
}
