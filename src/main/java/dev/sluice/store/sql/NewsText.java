package dev.sluice.store.sql;

import dev.sluice.job.Names;
import dev.sluice.store.News;
import dev.sluice.store.QueuePool;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;

/** News as the text of a notification: a word for each queue that changed, and {@code queue:pool} for each that is startable. */
final class NewsText {
    private static final String REVOKED = "!";

    /** A notification holds 8,000 bytes. The look that each replica takes every second finds what is left out. */
    private static final int MOST_CHARS = 7_500;

    private NewsText() {}

    static String write(News news) {
        StringBuilder text = new StringBuilder(news.revoked() ? REVOKED : "");
        Stream.concat(news.startable().stream().map(pool -> pool.queue() + ':' + pool.pool()), news.changed().stream())
                .takeWhile(word -> text.length() < MOST_CHARS)
                .forEach(word -> text.append(' ').append(word));
        return text.toString();
    }

    static News read(String text) {
        Set<String> changed = new HashSet<>();
        Set<QueuePool> startable = new HashSet<>();
        for (String word : text.split(" ", -1)) {
            int colon = word.indexOf(':');
            if (colon > 0) {
                startable.add(new QueuePool(word.substring(0, colon), word.substring(colon + 1)));
            } else if (Names.isName(word)) {
                changed.add(word);
            }
        }
        return new News(changed, startable, text.startsWith(REVOKED));
    }
}
