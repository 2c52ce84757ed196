package dev.sluice.queue.trace;

import dev.sluice.engine.Engine;
import dev.sluice.job.Job;
import dev.sluice.job.JobSpec;
import dev.sluice.job.Masks;
import dev.sluice.job.NewBatch;
import dev.sluice.job.NewJob;
import dev.sluice.job.Refusal;
import dev.sluice.job.Trace;
import dev.sluice.queue.view.BatchView;
import dev.sluice.queue.view.JobView;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.common.AttributesBuilder;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.sdk.OpenTelemetrySdk;
import io.quarkus.arc.ClientProxy;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.function.Function;
import org.eclipse.microprofile.config.inject.ConfigProperty;
import org.jspecify.annotations.Nullable;

/** Puts a span around each submit, and says which trace an attempt hands to its target, command or worker. */
@Singleton
public class Traces {
    static final String JOB_ID = "messaging.message.id";
    static final String ERROR_TYPE = "error.type";

    private final boolean off;
    private final Tracer tracer;
    private final AttemptSpans attempts;

    Traces(
            @ConfigProperty(name = "quarkus.otel.sdk.disabled") boolean off,
            OpenTelemetry telemetry,
            SpanIds ids,
            Engine engine) {
        this.off = off;
        tracer = telemetry.getTracer("sluice");
        attempts = new AttemptSpans(
                tracer,
                ids,
                ((OpenTelemetrySdk) ClientProxy.unwrap(telemetry))
                        .getSdkTracerProvider()
                        .getSampler());
        if (!off) {
            engine.listen(attempts);
        }
    }

    /** The attempt's own span; or, while traces are off, the trace that the submit carried. */
    public @Nullable Trace ofAttempt(Job running) {
        return off ? running.spec().trace() : attempts.of(running);
    }

    public Uni<JobView> submit(NewJob job, Function<NewJob, Uni<JobView>> store) {
        if (off) {
            return store.apply(job);
        }
        return around(
                job.spec().type(),
                List.of(job),
                span -> store.apply(inside(span, job))
                        .invoke(stored ->
                                span.setAttribute(JOB_ID, stored.summary().id())));
    }

    public Uni<BatchView> submit(NewBatch batch, Function<NewBatch, Uni<BatchView>> store) {
        if (off) {
            return store.apply(batch);
        }
        return around("batch", batch.jobs(), span -> {
            List<NewJob> jobs =
                    batch.jobs().stream().map(job -> inside(span, job)).toList();
            span.setAttribute("messaging.batch.message_count", jobs.size());
            return store.apply(new NewBatch(jobs, batch.callback()))
                    .invoke(stored -> span.setAttribute("sluice.batch", stored.id()));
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

    private <T> Uni<T> around(String what, List<NewJob> jobs, Function<Span, Uni<T>> submit) {
        return Uni.createFrom().deferred(() -> {
            Span span = tracer.spanBuilder("submit " + what)
                    .setParent(Headers.context(jobs.get(0).spec().trace()))
                    .setSpanKind(SpanKind.PRODUCER)
                    .setAllAttributes(attributes(
                            "submit", "send", jobs.stream().map(NewJob::spec).toList()))
                    .startSpan();
            return submit.apply(span)
                    .onFailure()
                    .invoke(failure -> span.setStatus(
                                    StatusCode.ERROR, Masks.urls(String.valueOf(failure.getMessage())))
                            .setAttribute(
                                    ERROR_TYPE,
                                    failure instanceof Refusal refusal
                                            ? refusal.reason().name()
                                            : "_OTHER"))
                    .onTermination()
                    .invoke(() -> span.end());
        });
    }

    private static NewJob inside(Span span, NewJob job) {
        return job.with(
                job.spec().in(Headers.trace(span.getSpanContext(), job.spec().trace())));
    }
}
