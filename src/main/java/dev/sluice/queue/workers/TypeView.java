package dev.sluice.queue.workers;

import dev.sluice.job.Policy;
import dev.sluice.job.Times;
import dev.sluice.queue.view.JobSummary;
import io.quarkus.runtime.annotations.RegisterForReflection;

/** A job type, with the defaults that it gives its jobs. */
@RegisterForReflection
public record TypeView(String name, boolean builtIn, String timeout, JobSummary.Retry retry) {

    static TypeView of(String name, boolean builtIn, Policy policy) {
        return new TypeView(name, builtIn, Times.text(policy.timeoutOrUsual()), JobSummary.Retry.of(policy.retry()));
    }
}
