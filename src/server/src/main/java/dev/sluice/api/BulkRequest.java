package dev.sluice.api;

import dev.sluice.engine.Caller;
import dev.sluice.job.Refusal;
import dev.sluice.service.Reader;
import dev.sluice.store.JobFilter;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** The body of a bulk action. */
@RegisterForReflection
@Schema(requiredProperties = "filter")
public record BulkRequest(
        @Nullable FilterRequest filter, @Nullable Boolean dryRun) {

    /** An empty text is a script's unset variable. To skip it, as a list does, would widen the action. */
    CompletableFuture<JobFilter> checkedFilter(Caller caller, Reader reader) {
        FilterRequest given = Refusal.required("filter", filter);
        if (Stream.of(
                        given.queue(),
                        given.type(),
                        given.key(),
                        given.batch(),
                        given.error(),
                        given.schedule(),
                        given.parent(),
                        given.unique())
                .anyMatch(""::equals)) {
            throw Refusal.invalid("filter has an empty text; give that field a value, or leave it out");
        }
        return given.parsed(caller, reader).thenApply(parsed -> {
            if (parsed.equals(JobFilter.ALL)) {
                throw Refusal.invalid(
                        "filter is empty, and would match every job; give at least one of queue, state, type,"
                                + " key, batch, label, from, to, error, schedule, parent and unique");
            }
            return parsed;
        });
    }
}
