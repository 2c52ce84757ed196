package dev.sluice.worker;

import dev.sluice.job.Policy;
import dev.sluice.job.Times;
import dev.sluice.job.json.JsonShape;
import dev.sluice.service.view.JobSummary;

/** A job type, with the defaults that it gives its jobs. */
@JsonShape
public record TypeView(String name, boolean builtIn, String timeout, JobSummary.Retry retry) {

    static TypeView of(String name, boolean builtIn, Policy policy) {
        return new TypeView(name, builtIn, Times.text(policy.timeoutOrUsual()), JobSummary.Retry.of(policy.retry()));
    }
}
