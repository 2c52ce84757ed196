package dev.sluice.dashboard.view;

import dev.sluice.job.QueueLimits;
import dev.sluice.queue.view.QueueView;
import io.quarkus.qute.TemplateData;
import java.util.Objects;

/** A queue's limits as the fields of a form hold them. No limit is an empty field. */
@TemplateData
public record LimitsForm(
        String name,
        int capacity,
        boolean rejects,
        String maxWait,
        int concurrency,
        int keyConcurrency,
        String keyCapacity,
        String rate) {

    public static LimitsForm of(QueueView queue) {
        return new LimitsForm(
                queue.name(),
                queue.capacity(),
                queue.whenFull() == QueueLimits.WhenFull.REJECT,
                queue.maxWait(),
                queue.concurrency(),
                queue.keyConcurrency(),
                Objects.toString(queue.keyCapacity(), ""),
                queue.rate() == null ? "" : queue.rate().toPlainString());
    }
}
