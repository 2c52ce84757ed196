package dev.sluice.dashboard.view;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.service.FullPlaces;
import dev.sluice.service.TroubledKeys;
import dev.sluice.service.view.Page;
import io.quarkus.qute.TemplateData;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A queue's page.
 *
 * @param causes what is damaged, and what fills it or its keys if they lack room
 * @param sought the one key that was asked for, or the empty text
 */
@TemplateData
public record QueueDetail(
        QueueRow row,
        List<String> causes,
        List<Figure> totals,
        Figure retrying,
        String sought,
        List<KeyRow> keys,
        Pager pager) {

    public static QueueDetail of(
            Checkup checkup,
            List<FullPlaces.Cause> full,
            @Nullable String sought,
            Page<TroubledKeys.Listed> keys,
            @Nullable String cursor,
            Instant now) {
        String name = checkup.name();
        long retrying = checkup.retrying().total();
        return new QueueDetail(
                QueueRow.of(checkup, now),
                Stream.concat(
                                Stream.ofNullable(checkup.queue().damage()),
                                full.stream().map(FullPlaces.Cause::text))
                        .map(Words::sentence)
                        .toList(),
                Figure.all(checkup.queue().counts(), Filters.NONE.inQueue(name)),
                new Figure("retrying", Words.count(retrying), retrying == 0, RetryList.href(name)),
                requireNonNullElse(sought, ""),
                keys.items().stream().map(key -> KeyRow.of(name, key, now)).toList(),
                Pager.byName("/queues/" + name, cursor, keys.next()));
    }
}
