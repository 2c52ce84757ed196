package dev.sluice.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;

/** The lines of one attempt that Sluice has not confirmed, as far as it would keep them. */
final class JobLog {

    private static final int MOST_CHARACTERS = 16_384;
    private static final int MOST_LINES = 1000;
    private static final int MOST_BYTES = 256 * 1024;

    @SuppressWarnings("ArrayRecordComponent") // Never compared. As bytes a text has its size, and no lone surrogate.
    record Line(long number, long atMillis, byte[] utf8) {

        String text() {
            return new String(utf8, UTF_8);
        }
    }

    // All guarded by this, which is never held for longer than a copy takes.
    private final Queue<Line> lines = new ArrayDeque<>(0);
    private long last;
    private int bytes;

    /** As the API takes them. */
    static ArrayNode toJson(List<Line> lines) {
        ArrayNode log = Json.MAPPER.createArrayNode();
        for (Line line : lines) {
            log.addObject()
                    .put("number", line.number)
                    .put("at", Instant.ofEpochMilli(line.atMillis).toString())
                    .put("text", line.text());
        }
        return log;
    }

    void add(String text) {
        keep(text.substring(0, Math.min(text.length(), MOST_CHARACTERS)).getBytes(UTF_8));
    }

    synchronized boolean isEmpty() {
        return lines.isEmpty();
    }

    synchronized List<Line> unconfirmed() {
        return lines.isEmpty() ? List.of() : List.copyOf(lines);
    }

    synchronized void confirm(long number) {
        while (!lines.isEmpty() && lines.element().number <= number) {
            bytes -= lines.remove().utf8.length;
        }
    }

    private synchronized void keep(byte[] text) {
        lines.add(new Line(++last, System.currentTimeMillis(), text));
        bytes += text.length;
        while (lines.size() > MOST_LINES || bytes > MOST_BYTES) {
            bytes -= lines.remove().utf8.length;
        }
    }
}
