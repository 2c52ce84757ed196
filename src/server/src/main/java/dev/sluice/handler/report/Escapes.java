package dev.sluice.handler.report;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;

/**
 * Hides what a backslash escapes from the CSV parser, which knows no escapes. Each becomes one of Unicode's
 * noncharacters, which are set aside for such use, until {@link #restore} puts the meaning in its place.
 */
final class Escapes extends Reader {
    /** All that PostgreSQL's {@code COPY} and MySQL write after a backslash, but for the {@code N} of a null. */
    static final String ALL = "\\\"',;|\t\n\rtnrbfv0";

    /** Spark and PHP leave other backslashes alone. */
    static final String OF_QUOTES = "\\\"";

    private static final String MEANINGS = "\\\"',;|\t\n\r\t\n\r\b\f\u000B\0";
    private static final char FIRST_STAND_IN = '\uFDD0';

    private final BufferedReader text;
    private final String escaped;

    Escapes(Reader text, String escaped) {
        this.text = new BufferedReader(text);
        this.escaped = escaped;
    }

    static String restore(String cell) {
        char[] chars = cell.toCharArray();
        for (int i = 0; i < chars.length; i++) {
            int index = chars[i] - FIRST_STAND_IN;
            if (index >= 0 && index < MEANINGS.length()) {
                chars[i] = MEANINGS.charAt(index);
            }
        }
        return new String(chars);
    }

    @Override
    public int read(char[] block, int offset, int length) throws IOException {
        int count = text.read(block, offset, length);
        int end = offset + count;
        int written = offset;
        int at = offset;
        while (at < end) {
            char c = block[at++];
            if (c == '\\') {
                int next = at < end ? block[at] : peek();
                if (escaped.indexOf(next) >= 0) {
                    c = (char) (FIRST_STAND_IN + ALL.indexOf(next));
                    if (at++ == end) {
                        text.read();
                    }
                }
            }
            block[written++] = c;
        }
        return count < 0 ? count : written - offset;
    }

    private int peek() throws IOException {
        text.mark(1);
        int next = text.read();
        text.reset();
        return next;
    }

    @Override
    public void close() throws IOException {
        text.close();
    }
}
