package dev.sluice.service;

import dev.sluice.engine.Listener;
import dev.sluice.job.Job;
import dev.sluice.job.NewBatch;
import dev.sluice.job.NewJob;
import dev.sluice.job.Trace;
import dev.sluice.service.view.BatchView;
import dev.sluice.service.view.JobView;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Spans round submits and attempts. By default there are none, and an attempt gets the trace that its submit carried. */
public interface Tracing extends Listener {
    Tracing OFF = new Tracing() {};

    /** What an attempt hands to its target, command or worker. */
    default @Nullable Trace ofAttempt(Job running) {
        return running.spec().trace();
    }

    default CompletableFuture<JobView> submit(NewJob job, Function<NewJob, CompletableFuture<JobView>> store) {
        return store.apply(job);
    }

    default CompletableFuture<BatchView> submit(
            NewBatch batch, Function<NewBatch, CompletableFuture<BatchView>> store) {
        return store.apply(batch);
    }
}
