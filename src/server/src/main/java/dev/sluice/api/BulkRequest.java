package dev.sluice.api;

import dev.sluice.job.Refusal;
import dev.sluice.store.JobFilter;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** The body of a bulk action. */
@RegisterForReflection
@Schema(requiredProperties = "filter")
public record BulkRequest(
        @Nullable FilterRequest filter, @Nullable Boolean dryRun) {

    /** An empty text is a script's unset variable. To skip it, as a list does, would widen the action. */
    JobFilter checkedFilter() {
        FilterRequest given = Refusal.required("filter", filter);
        if (Stream.of(given.queue(), given.type(), given.key(), given.batch(), given.error())
                .anyMatch(""::equals)) {
            throw Refusal.invalid("filter has an empty text; give that field a value, or leave it out");
        }
        JobFilter parsed = given.parsed();
        if (parsed.equals(JobFilter.ALL)) {
            throw Refusal.invalid("filter is empty, and would match every job; give at least one of queue, state, type,"
                    + " key, batch, label, from, to and error");
        }
        return parsed;
    }
}
