package dev.sluice.service.view;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import dev.sluice.job.Batch;
import dev.sluice.job.Callback;
import dev.sluice.job.Counts;
import dev.sluice.job.State;
import dev.sluice.job.json.JsonShape;
import java.time.Instant;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/**
 * A batch.
 *
 * @param jobs the members' ids in the order that they were sent; only the answer to a submit has them
 * @param state for the pages
 */
@JsonShape
public record BatchView(
        String id,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<String> jobs,
        Counts counts,
        long total,
        boolean finished,
        Instant createdAt,
        @Nullable Instant finishedAt,
        @Schema(implementation = Object.class) @Nullable Callback callback,
        @JsonIgnore State state) {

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
                batch.state());
    }

    public BatchView withJobs(@Nullable List<String> ids) {
        return new BatchView(id, ids, counts, total, finished, createdAt, finishedAt, callback, state);
    }
}
