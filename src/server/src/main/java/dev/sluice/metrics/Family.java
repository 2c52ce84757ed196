package dev.sluice.metrics;

import java.util.List;
import java.util.function.BiConsumer;

/**
 * A metric with series for each queue, type or schedule. Micrometer would keep a kilobyte or more for each series, and
 * copy them all for each scrape.
 *
 * @param name a counter's without its {@code _total}
 * @param rows a live view, which a scrape walks while it changes
 */
public record Family<T>(String name, Type type, String help, Iterable<T> rows, BiConsumer<T, Samples> write) {

    public enum Type {
        COUNTER,
        GAUGE,
        HISTOGRAM
    }

    /** Takes a row's samples. No name holds a character that would need an escape. */
    public interface Samples {
        /** Labels are pairs of name and value. */
        void add(String suffix, double value, String... labels);
    }

    /** A bean that has some. */
    public interface Source {
        List<Family<?>> families();
    }
}
