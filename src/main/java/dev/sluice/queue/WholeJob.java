package dev.sluice.queue;

import dev.sluice.job.Job;
import dev.sluice.job.RawJson;
import dev.sluice.job.Refusal;
import dev.sluice.queue.view.JobView;
import dev.sluice.store.Tables;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A job with its bytes, as it leaves the store. Masking them is left to the caller's thread. */
record WholeJob(Job job, RawJson input, @Nullable RawJson result) {

    static WholeJob read(Tables tables, String id) {
        Job job = tables.jobs().find(List.of(id)).stream().findFirst().orElseThrow(() -> unknown(id));
        RawJson input = tables.payloads().input(job.seq()).orElseThrow(() -> unknown(id));
        return new WholeJob(job, input, tables.payloads().result(job.seq()).orElse(null));
    }

    static Refusal unknown(String id) {
        return Refusal.notFound(
                "there is no job with the id " + id + "; a finished job is kept only for its retention");
    }

    JobView view() {
        return JobView.of(job, input, result);
    }
}
