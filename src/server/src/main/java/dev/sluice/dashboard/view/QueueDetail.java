package dev.sluice.dashboard.view;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.service.FullPlaces;
import dev.sluice.service.view.KeyView;
import dev.sluice.service.view.Page;
import io.quarkus.qute.TemplateData;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A queue's page.
 *
 * @param causes what fills it or its keys, if they lack room
 * @param sought the one key that was asked for, or the empty text
 */
@TemplateData
public record QueueDetail(
        QueueRow row,
        List<String> causes,
        List<Figure> totals,
        String retrying,
        String sought,
        List<KeyRow> keys,
        Pager pager) {

    public static QueueDetail of(
            Checkup checkup,
            List<FullPlaces.Cause> full,
            @Nullable String sought,
            Page<KeyView> keys,
            @Nullable String cursor,
            Instant now) {
        String name = checkup.name();
        return new QueueDetail(
                QueueRow.of(checkup, now),
                full.stream().map(cause -> Words.sentence(cause.text())).toList(),
                Figure.all(checkup.queue().counts(), Filters.NONE.inQueue(name)),
                Words.count(checkup.retrying()),
                requireNonNullElse(sought, ""),
                keys.items().stream().map(key -> KeyRow.of(name, key, now)).toList(),
                Pager.byName("/queues/" + name, cursor, keys.next()));
    }
}
