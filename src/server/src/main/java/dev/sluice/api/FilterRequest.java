package dev.sluice.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonFormat;
import dev.sluice.engine.Caller;
import dev.sluice.job.QueueScope;
import dev.sluice.job.Refusal;
import dev.sluice.job.State;
import dev.sluice.job.Times;
import dev.sluice.service.Reader;
import dev.sluice.store.JobFilter;
import dev.sluice.store.Tables;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Which jobs a caller means, in a list's query or in the body of a bulk action. */
@RegisterForReflection
public record FilterRequest(
        @Nullable String queue,
        @Nullable String state,
        @Nullable String type,
        @Nullable String key,
        @Nullable String batch,

        @JsonFormat(with = JsonFormat.Feature.ACCEPT_SINGLE_VALUE_AS_ARRAY) @Nullable
        List<? extends @Nullable String> label,

        @Nullable String from,
        @Nullable String to,
        @Nullable String error,
        @Nullable String schedule,
        @Nullable String parent,
        @Nullable String unique) {

    static FilterRequest of(Query query) {
        return new FilterRequest(
                query.text("queue"),
                query.text("state"),
                query.text("type"),
                query.text("key"),
                query.text("batch"),
                query.all("label"),
                query.text("from"),
                query.text("to"),
                query.text("error"),
                query.text("schedule"),
                query.text("parent"),
                query.text("unique"));
    }

    /** How long ago is counted by the store's clock. */
    CompletableFuture<JobFilter> parsed(Caller caller, Reader reader) {
        return from == null && to == null
                ? CompletableFuture.completedFuture(parsed(Instant.EPOCH))
                : reader.read(caller, Tables::now).thenApply(this::parsed);
    }

    private JobFilter parsed(Instant now) {
        return new JobFilter(
                queue,
                state == null ? null : State.of(state),
                type,
                key,
                batch,
                label == null
                        ? List.of()
                        : label.stream().map(FilterRequest::pair).toList(),
                from == null ? null : Times.timeOrAgo("from", from, now),
                to == null ? null : Times.timeOrAgo("to", to, now),
                error,
                new JobFilter.Origin(schedule, parent, unique),
                QueueScope.ALL);
    }

    private static Map.Entry<String, String> pair(@Nullable String label) {
        String[] parts = requireNonNullElse(label, "").split(":", 2);
        if (parts.length < 2) {
            throw Refusal.invalid("label must be a name, a colon and a value, such as order:4711");
        }
        return Map.entry(parts[0], parts[1]);
    }
}
