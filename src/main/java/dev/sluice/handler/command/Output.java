package dev.sluice.handler.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.job.Limits;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;

/** Keeps the start of one of a program's outputs. The rest is read and dropped, so the program never blocks on it. */
final class Output {
    static final int MAX_CHARS = Limits.MIB;

    /** Guarded by this: it can be asked for while a process that got away still holds the pipe. */
    private final StringBuilder kept = new StringBuilder();

    void drain(InputStream pipe) throws IOException {
        char[] block = new char[8192];
        try (Reader reader = new InputStreamReader(pipe, UTF_8)) {
            for (int count = reader.read(block); count >= 0; count = reader.read(block)) {
                keep(block, count);
            }
        }
    }

    synchronized String text() {
        return start(kept.toString(), MAX_CHARS);
    }

    synchronized boolean isTruncated() {
        return kept.length() > MAX_CHARS;
    }

    /** At most so many characters, and never half of a surrogate pair. */
    static String start(String text, int chars) {
        if (text.length() <= chars) {
            return text;
        }
        return text.substring(0, Character.isHighSurrogate(text.charAt(chars - 1)) ? chars - 1 : chars);
    }

    private synchronized void keep(char[] block, int count) {
        kept.append(block, 0, Math.min(count, MAX_CHARS + 1 - kept.length()));
    }
}
