package dev.sluice.dashboard.view;

import io.quarkus.qute.TemplateData;
import java.time.Instant;
import java.util.List;

/** A queue's page. */
@TemplateData
public record QueueDetail(QueueRow row, List<Figure> totals, String retrying) {

    public static QueueDetail of(Checkup checkup, Instant now) {
        return new QueueDetail(
                QueueRow.of(checkup, now),
                Figure.all(checkup.queue().counts(), Filters.NONE.inQueue(checkup.name())),
                Words.count(checkup.retrying()));
    }
}
