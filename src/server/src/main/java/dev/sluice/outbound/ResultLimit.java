package dev.sluice.outbound;

import dev.sluice.job.Limits;
import dev.sluice.job.json.Json;
import java.util.List;

/** Shortens pages until, written as JSON, they fit a job's result. The longest bodies give way first. */
public final class ResultLimit {
    /** Leaves room for the few fields that stand beside the pages. */
    private static final int ROOM = Limits.RESULT_BYTES - 256;
    /** The most that a page's names, numbers, hash and punctuation take. */
    private static final int FRAME_BYTES = 256;
    /** The most that one char takes: an escape. */
    private static final int ESCAPE_BYTES = 6;

    private ResultLimit() {}

    public static HttpPage fit(HttpPage page) {
        return sizeAtMost(page) <= ROOM ? page : shorten(List.of(page)).get(0);
    }

    public static List<HttpPage> fit(List<HttpPage> pages) {
        return pages.stream().mapToLong(ResultLimit::sizeAtMost).sum() <= ROOM ? pages : shorten(pages);
    }

    private static long sizeAtMost(HttpPage page) {
        long chars = (long) page.url().length() + page.body().length();
        chars += page.error() == null ? 0 : page.error().length();
        for (var header : page.headers().entrySet()) {
            chars += header.getKey().length() + header.getValue().length() + 1;
        }
        return FRAME_BYTES + chars * ESCAPE_BYTES;
    }

    private static List<HttpPage> shorten(List<HttpPage> pages) {
        List<HttpPage> framed = roomForBodies(pages) >= 0
                ? pages
                : pages.stream().map(HttpPage::withoutHeaders).toList();
        long cap = cap(framed, roomForBodies(framed));
        return framed.stream()
                .map(page -> page.withBodyCutAt(charsWithin(page.body(), cap)))
                .toList();
    }

    private static long roomForBodies(List<HttpPage> pages) {
        // Two bytes more for each: the comma after it, and a "truncated" that stays false.
        return ROOM
                - pages.stream()
                        .mapToLong(page -> Json.write(page.withBodyCutAt(0)).bytes().length + 2L)
                        .sum();
    }

    /** The largest size to which all bodies can be held so that together they fit. */
    private static long cap(List<HttpPage> pages, long room) {
        long[] sizes = pages.stream()
                .mapToLong(page -> page.body().chars().map(ResultLimit::size).sum())
                .sorted()
                .toArray();
        long left = room;
        for (int i = 0; i < sizes.length; i++) {
            long share = left / (sizes.length - i);
            if (sizes[i] > share) {
                return share;
            }
            left -= sizes[i];
        }
        return room;
    }

    private static int charsWithin(String text, long bytes) {
        long used = 0;
        for (int i = 0; i < text.length(); i++) {
            used += size(text.charAt(i));
            if (used > bytes) {
                return Character.isLowSurrogate(text.charAt(i)) ? Math.max(0, i - 1) : i;
            }
        }
        return text.length();
    }

    /** The bytes that a char takes in a JSON string. */
    private static int size(int c) {
        if (c == '"' || c == '\\' || c == '\n' || c == '\r' || c == '\t') {
            return 2;
        } else if (c < ' ' || Character.isSurrogate((char) c)) {
            return ESCAPE_BYTES;
        }
        return c < 0x80 ? 1 : c < 0x800 ? 2 : 3;
    }
}
