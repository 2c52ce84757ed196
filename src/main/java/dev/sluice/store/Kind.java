package dev.sluice.store;

import dev.sluice.job.JobSpec;
import dev.sluice.job.Lane;

/** The jobs that are counted together. */
public record Kind(String queue, String type, Lane lane) {

    public static Kind of(JobSpec job) {
        return new Kind(job.queue(), job.type(), job.lane());
    }
}
