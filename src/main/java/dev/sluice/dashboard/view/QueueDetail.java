package dev.sluice.dashboard.view;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.queue.view.KeyView;
import dev.sluice.queue.view.Page;
import io.quarkus.qute.TemplateData;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A queue's page.
 *
 * @param sought the one key that was asked for, or the empty text
 */
@TemplateData
public record QueueDetail(
        QueueRow row, List<Figure> totals, String retrying, String sought, List<KeyRow> keys, Pager pager) {

    public static QueueDetail of(
            Checkup checkup, @Nullable String sought, Page<KeyView> keys, @Nullable String cursor, Instant now) {
        String name = checkup.name();
        return new QueueDetail(
                QueueRow.of(checkup, now),
                Figure.all(checkup.queue().counts(), Filters.NONE.inQueue(name)),
                Words.count(checkup.retrying()),
                requireNonNullElse(sought, ""),
                keys.items().stream().map(key -> KeyRow.of(name, key, now)).toList(),
                Pager.byName("/queues/" + name, cursor, keys.next()));
    }
}
