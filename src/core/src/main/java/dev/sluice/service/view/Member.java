package dev.sluice.service.view;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.job.Job;
import dev.sluice.job.State;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a batch's page needs of each of its thousands of jobs.
 *
 * @param label its name, or else its type
 * @param error the start of it
 * @param next the sequence numbers of the steps that come after it
 * @param parent the job that spawned it
 */
public record Member(
        long seq,
        String id,
        String label,
        State state,
        @Nullable String error,
        List<Long> next,
        @Nullable String parent) {
    private static final int ERROR_CHARS = 300;

    public static Member of(Job job) {
        String error = job.error();
        return new Member(
                job.seq(),
                job.id(),
                requireNonNullElse(job.spec().options().name(), job.spec().type()),
                job.state(),
                error == null || error.length() <= ERROR_CHARS
                        ? error
                        : error.substring(0, error.offsetByCodePoints(0, error.codePointCount(0, ERROR_CHARS) - 1))
                                + "…",
                job.spec().options().next(),
                job.parents().first());
    }
}
