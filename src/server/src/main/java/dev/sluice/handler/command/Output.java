package dev.sluice.handler.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.job.Limits;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import org.jspecify.annotations.Nullable;

/** Keeps the start and the end of a program's output. The rest is read and dropped, so the program never blocks on it. */
final class Output {
    static final int START_CHARS = Limits.MIB;
    static final int END_CHARS = 64 * 1024;

    /** @param end null if {@code start} is all of it */
    record Kept(String start, @Nullable String end) {}

    /** Guarded by this: it can be asked for while a process still holds the pipe. */
    private final StringBuilder kept = new StringBuilder();

    void drain(InputStream pipe) throws IOException {
        char[] block = new char[8192];
        try (Reader reader = new InputStreamReader(pipe, UTF_8)) {
            for (int count = reader.read(block); count >= 0; count = reader.read(block)) {
                keep(block, count);
            }
        }
    }

    /** The two parts do not overlap, and neither has half of a surrogate pair. */
    synchronized Kept kept(int startChars) {
        String start = start(kept, startChars);
        if (start.length() == kept.length()) {
            return new Kept(start, null);
        }
        int from = Math.max(start.length(), kept.length() - END_CHARS);
        return new Kept(start, kept.substring(Character.isLowSurrogate(kept.charAt(from)) ? from + 1 : from));
    }

    /** At most so many characters, and never half of a surrogate pair. */
    static String start(CharSequence text, int chars) {
        if (text.length() <= chars) {
            return text.toString();
        }
        int end = Character.isHighSurrogate(text.charAt(chars - 1)) ? chars - 1 : chars;
        return text.subSequence(0, end).toString();
    }

    private synchronized void keep(char[] block, int count) {
        kept.append(block, 0, count);
        if (kept.length() > START_CHARS + 2 * END_CHARS) {
            kept.delete(START_CHARS, kept.length() - END_CHARS);
        }
    }
}
