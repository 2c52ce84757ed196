package dev.sluice.handler.report;

import java.text.Normalizer;

/** The text of a cell. */
final class Cells {
    /** What PostgreSQL and MySQL write for a null. */
    static final String NULL = "\\N";

    private static final int QUOTED_CHARS = 60;

    private Cells() {}

    /** Spaces of any kind, and the NULs and stray byte-order marks that exports leave. */
    static boolean isPadding(char c) {
        return mayBePadding(c) && (Character.isWhitespace(c) || Character.isSpaceChar(c) || c == '\0' || c == '\uFEFF');
    }

    /** A quick test that rules out printable ASCII. */
    static boolean mayBePadding(char c) {
        return c <= ' ' || c > '~';
    }

    /** Where the text ends, less its padding. */
    static int trimmedEnd(char[] text, int start, int paddedEnd) {
        int end = paddedEnd;
        while (start < end && isPadding(text[end - 1])) {
            end--;
        }
        return end;
    }

    /** Trims, and writes accents and line breaks one way, so that text which reads the same is equal. */
    static String clean(String cell) {
        int start = 0;
        int end = cell.length();
        while (start < end && isPadding(cell.charAt(start))) {
            start++;
        }
        while (start < end && isPadding(cell.charAt(end - 1))) {
            end--;
        }
        String text = cell.substring(start, end).replace("\r\n", "\n").replace('\r', '\n');
        return Normalizer.normalize(text, Normalizer.Form.NFC);
    }

    /** A decoder leaves the replacement character for bytes that are not of its charset. */
    static boolean isUndecoded(String cell) {
        return cell.indexOf('\uFFFD') >= 0;
    }

    /** The text as a message shows it. */
    static String quote(String text) {
        boolean fits = text.codePointCount(0, text.length()) <= QUOTED_CHARS;
        return '"' + (fits ? text : text.substring(0, text.offsetByCodePoints(0, QUOTED_CHARS)) + "…") + '"';
    }
}
