package dev.sluice.trace;

import dev.sluice.engine.state.Effects;
import dev.sluice.engine.state.Transition;
import dev.sluice.job.Attempt;
import dev.sluice.job.Job;
import dev.sluice.job.JobSpec;
import dev.sluice.job.State;
import dev.sluice.job.Trace;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanBuilder;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.api.trace.TraceFlags;
import io.opentelemetry.api.trace.TraceState;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Context;
import io.opentelemetry.sdk.trace.samplers.Sampler;
import io.opentelemetry.sdk.trace.samplers.SamplingDecision;
import java.time.Instant;
import java.util.List;

/**
 * A span for each attempt. An attempt can start on one replica and end on another, or after a restart. So its ids
 * follow from the job alone, and the span is made whole by the commit that ends it.
 */
final class AttemptSpans {
    private final Tracer tracer;
    private final SpanIds ids;
    private final Sampler sampler;

    /** @param sampler the tracer's own, so that what is passed on says whether the span will be kept */
    AttemptSpans(Tracer tracer, SpanIds ids, Sampler sampler) {
        this.tracer = tracer;
        this.ids = ids;
        this.sampler = sampler;
    }

    Trace of(Job running) {
        return Headers.trace(idsOf(running), running.spec().trace());
    }

    void committed(Effects effects, Instant now) {
        for (Transition transition : effects.transitions) {
            Job ran = transition.ended();
            // A job that was returned unstarted has had no attempt.
            if (ran != null
                    && transition.after().state() != State.RUNNING
                    && !transition.after().attempts().isEmpty()) {
                record(ran, transition.after(), now);
            }
        }
    }

    private void record(Job ran, Job after, Instant now) {
        JobSpec spec = ran.spec();
        Attempt attempt = ran.lastAttempt();
        Context submit = Headers.context(spec.trace());
        SpanBuilder builder = tracer.spanBuilder("process " + spec.type())
                .setParent(submit)
                .setSpanKind(SpanKind.CONSUMER)
                .addLink(Span.fromContext(submit).getSpanContext())
                .setAllAttributes(Traces.attributes("process", "process", List.of(spec)))
                .setStartTimestamp(attempt.startedAt());
        Span span = ids.start(builder, idsOf(ran))
                .setAttribute(Traces.JOB_ID, ran.id())
                .setAttribute("sluice.attempt", attempt.number())
                .setAttribute("sluice.state", after.state().label());
        if (attempt.worker() != null) {
            span.setAttribute("sluice.worker", attempt.worker());
        }
        String error = after.lastAttempt().error();
        if (error != null) {
            span.setStatus(StatusCode.ERROR, error).setAttribute(Traces.ERROR_TYPE, "_OTHER");
        }
        span.end(now);
    }

    private SpanContext idsOf(Job running) {
        Context submit = Headers.context(running.spec().trace());
        SpanContext parent = Span.fromContext(submit).getSpanContext();
        String traceId = parent.isValid() ? parent.getTraceId() : SpanIds.of(running.id());
        String spanId =
                SpanIds.of(running.id() + "." + running.lastAttempt().number()).substring(16);
        boolean sampled = isSampled(submit, traceId);
        return SpanContext.create(
                traceId, spanId, sampled ? TraceFlags.getSampled() : TraceFlags.getDefault(), TraceState.getDefault());
    }

    private boolean isSampled(Context parent, String traceId) {
        return sampler.shouldSample(parent, traceId, "", SpanKind.CONSUMER, Attributes.empty(), List.of())
                        .getDecision()
                == SamplingDecision.RECORD_AND_SAMPLE;
    }
}
