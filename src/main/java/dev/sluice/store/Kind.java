package dev.sluice.store;

import dev.sluice.job.JobSpec;

/** The jobs of a queue that are counted together. */
public record Kind(String type, String pool) {

    public static Kind of(JobSpec job) {
        return new Kind(job.type(), job.pool());
    }
}
