package dev.sluice.queue.view;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import dev.sluice.job.Batch;
import dev.sluice.job.Callback;
import dev.sluice.job.Counts;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.time.Instant;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/**
 * A batch.
 *
 * @param jobs the members' ids in the order that they were sent; only the answer to a submit has them
 * @param setbacks see {@link Batch}
 */
@RegisterForReflection(targets = {BatchView.class, Counts.class})
public record BatchView(
        String id,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<String> jobs,
        Counts counts,
        long total,
        boolean finished,
        Instant createdAt,
        @Nullable Instant finishedAt,
        @Schema(implementation = Object.class) @Nullable Callback callback,
        @JsonIgnore int setbacks) {

    public static BatchView of(Batch batch) {

        Counts counts = batch.counts();
        return new BatchView(
                batch.id(),
                null,
                counts,
                counts.total(),
                batch.isFinished(),
                batch.createdAt(),
                batch.finishedAt(),
                batch.callback(),
                batch.setbacks());
    }

    public BatchView withJobs(@Nullable List<String> ids) {
        return new BatchView(id, ids, counts, total, finished, createdAt, finishedAt, callback, setbacks);
    }
}
