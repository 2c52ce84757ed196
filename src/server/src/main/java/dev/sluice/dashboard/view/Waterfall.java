package dev.sluice.dashboard.view;

import com.fasterxml.jackson.databind.JsonNode;
import io.quarkus.qute.TemplateData;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A fetch's pages on one axis of time. A result holds how long each page took but not when it began, so the starts are
 * worked out: pages begin in order, each as soon as one of the job's places is free.
 *
 * @param inARow how long the pages would have taken one after another
 */
@TemplateData
public record Waterfall(
        String took,
        String inARow,
        String atOnce,
        boolean failedFirst,
        List<Row> rows,
        @Nullable String leftOut) {
    private static final int PAGES_SHOWN = 200;
    private static final int PAGES_AT_A_GLANCE = 15;
    private static final int TEXT_CHARS = 200;
    private static final int DEFAULT_PARALLELISM = 10;

    /** A page. Its URL is in two parts: the start that all the pages share, and its own end. */
    @TemplateData
    public record Row(
            String shared,
            String own,
            String status,
            String size,
            String took,
            @Nullable String error,
            Bar bar) {}

    static Waterfall of(JsonNode input, JsonNode result) {
        List<JsonNode> pages = result.path("pages").valueStream().toList();
        int atOnce = Math.min(pages.size(), input.path("parallelism").asInt(DEFAULT_PARALLELISM));
        long[] starts = starts(pages, atOnce);
        boolean failedFirst = pages.size() > PAGES_AT_A_GLANCE && pages.stream().anyMatch(Waterfall::hasFailed);
        List<Integer> shown = IntStream.range(0, pages.size())
                .boxed()
                .sorted(Comparator.comparing(i -> failedFirst && !hasFailed(pages.get(i))))
                .limit(PAGES_SHOWN)
                .toList();
        int shared = sharedStart(shown.stream().map(i -> url(pages.get(i))).toList());
        long axis = shown.stream()
                .mapToLong(i -> starts[i] + length(pages.get(i)))
                .max()
                .orElse(1);
        return new Waterfall(
                span(millis(result)),
                span(pages.stream().mapToLong(Waterfall::millis).sum()),
                atOnce == 1 ? "one after another" : Words.count(atOnce) + " at once",
                failedFirst,
                shown.stream()
                        .map(i -> row(pages.get(i), shared, starts[i], axis))
                        .toList(),
                pages.size() > PAGES_SHOWN
                        ? "Showing " + (failedFirst ? "" : "the first ") + PAGES_SHOWN + " of "
                                + Words.count(pages.size()) + " pages."
                        : null);
    }

    private static long[] starts(List<JsonNode> pages, int atOnce) {
        long[] starts = new long[pages.size()];
        PriorityQueue<Long> ends = new PriorityQueue<>();
        for (int i = 0; i < starts.length; i++) {
            starts[i] = i < atOnce ? 0 : ends.remove();
            ends.add(starts[i] + length(pages.get(i)));
        }
        return starts;
    }

    /** How many characters all the URLs begin with, up to a point where a part of a URL begins. */
    private static int sharedStart(List<String> urls) {
        int shared = 0;
        String first = urls.isEmpty() ? "" : urls.get(0);
        int alike = urls.stream()
                .mapToInt(url -> Arrays.mismatch(first.toCharArray(), url.toCharArray()))
                .filter(at -> at >= 0)
                .min()
                .orElse(first.length());
        for (int at = 0; at < alike; at++) {
            shared = "/?&".indexOf(first.charAt(at)) < 0 ? shared : at;
        }
        return shared;
    }

    private static Row row(JsonNode page, int shared, long start, long axis) {
        String own = url(page).substring(shared);
        boolean failed = hasFailed(page);
        return new Row(
                Words.clip(url(page).substring(0, shared), TEXT_CHARS),
                own.length() > TEXT_CHARS ? Words.clip(own, TEXT_CHARS / 2) + Words.end(own, TEXT_CHARS / 2) : own,
                page.path("status").asText("–"),
                Words.bytes(page.path("bytes").asLong()),
                span(millis(page)),
                failed ? Words.clip(page.path("error").asText(), TEXT_CHARS) : null,
                Bar.of(failed ? "failed" : "value", (double) start, (double) length(page), (double) axis));
    }

    /** A page that took under a millisecond still has a bar. */
    private static long length(JsonNode page) {
        return Math.max(1, millis(page));
    }

    private static boolean hasFailed(JsonNode page) {
        return page.hasNonNull("error");
    }

    private static String url(JsonNode page) {
        return page.path("url").asText();
    }

    private static long millis(JsonNode timed) {
        return timed.path("millis").asLong();
    }

    private static String span(long millis) {
        return Words.span(Duration.ofMillis(millis));
    }
}
