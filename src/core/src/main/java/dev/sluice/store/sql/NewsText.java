package dev.sluice.store.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.job.Names;
import dev.sluice.store.News;
import dev.sluice.store.QueueType;
import dev.sluice.store.StoredKey;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;

/**
 * News as the text of a notification: a word for each queue that changed, {@code queue:type} for each that is startable,
 * {@code queue/key} for each key that has gained room, and {@code ~worker} for each that stops. Keys and workers are encoded as
 * in a URL.
 */
final class NewsText {
    private static final String REVOKED = "!";
    private static final String STOPPED = "~";

    /** A notification holds 8,000 bytes. The look that each replica takes every second finds what is left out. */
    private static final int MOST_CHARS = 7_900;

    private NewsText() {}

    static String write(News news) {
        StringBuilder text = new StringBuilder(news.revoked() ? REVOKED : "");
        Stream.of(
                        news.stoppedWorkers().stream().map(worker -> STOPPED + URLEncoder.encode(worker, UTF_8)),
                        news.startable().stream().map(type -> type.queue() + ':' + type.type()),
                        news.changed().stream(),
                        news.freed().stream().map(key -> key.queue() + '/' + URLEncoder.encode(key.key(), UTF_8)))
                .flatMap(words -> words)
                .filter(word -> text.length() + word.length() < MOST_CHARS)
                .forEach(word -> text.append(' ').append(word));
        return text.toString();
    }

    static News read(String text) {
        Set<String> changed = new HashSet<>();
        Set<QueueType> startable = new HashSet<>();
        Set<StoredKey.Id> freed = new HashSet<>();
        Set<String> stopped = new HashSet<>();
        for (String word : text.split(" ", -1)) {
            int colon = word.indexOf(':');
            int slash = word.indexOf('/');
            if (word.startsWith(STOPPED)) {
                stopped.add(URLDecoder.decode(word.substring(1), UTF_8));
            } else if (slash > 0) {
                freed.add(new StoredKey.Id(
                        word.substring(0, slash), URLDecoder.decode(word.substring(slash + 1), UTF_8)));
            } else if (colon > 0) {
                startable.add(new QueueType(word.substring(0, colon), word.substring(colon + 1)));
            } else if (Names.isName(word)) {
                changed.add(word);
            }
        }
        return new News(changed, startable, freed, stopped, text.startsWith(REVOKED));
    }
}
