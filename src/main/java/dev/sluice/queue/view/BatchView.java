package dev.sluice.queue.view;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.sluice.job.Batch;
import dev.sluice.job.Counts;
import dev.sluice.job.Masks;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A batch.
 *
 * @param jobs the members' ids in the order that they were sent; only the answer to a submit has them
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
        @Nullable String callback) {

    public static BatchView of(Batch batch) {
        String callback = batch.callback() == null ? null : Masks.urls(batch.callback());
        Counts counts = batch.counts();
        return new BatchView(
                batch.id(),
                null,
                counts,
                counts.total(),
                batch.isFinished(),
                batch.createdAt(),
                batch.finishedAt(),
                callback);
    }

    public BatchView withJobs(@Nullable List<String> ids) {
        return new BatchView(id, ids, counts, total, finished, createdAt, finishedAt, callback);
    }
}
