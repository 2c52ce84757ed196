package dev.sluice.handler.report;

import java.io.IOException;
import java.io.Reader;
import java.util.BitSet;

/** What the backslashes of a whole source show: a database's escapes, or text such as {@code C:\temp}. */
final class Backslashes {
    private final BitSet followers = new BitSet();
    private boolean afterDriveLetter;

    private Backslashes() {}

    static Backslashes in(Reader text) throws IOException {
        Backslashes found = new Backslashes();
        char[] block = new char[8192];
        // The three characters before the current one, the nearest in the lowest bits.
        long before = 0;
        boolean escaping = false;
        boolean afterDrive = false;
        for (int count = text.read(block); count >= 0; count = text.read(block)) {
            for (int i = 0; i < count; i++) {
                char c = block[i];
                if (escaping) {
                    found.followers.set(c);
                    found.afterDriveLetter |= afterDrive && c != '\\';
                    escaping = false;
                } else if (c == '\\') {
                    escaping = true;
                    afterDrive = isDrive((char) (before >> 32), (char) (before >> 16), (char) before);
                }
                before = before << 16 | c;
            }
        }
        return found;
    }

    private static boolean isDrive(char gap, char letter, char colon) {
        return colon == ':' && Character.isLetter(letter) && !Character.isLetterOrDigit(gap);
    }

    /** There are some, and each begins an escape. */
    boolean mayBeEscapes() {
        return !followers.isEmpty()
                && !afterDriveLetter
                && followers.stream().allMatch(c -> c == 'N' || Escapes.ALL.indexOf(c) >= 0);
    }

    /** Only a database writes a null so, and among tabs a spreadsheet doubles no backslash. */
    boolean mustBeEscapes(char separator) {
        return mayBeEscapes() && (followers.get('N') || (separator == '\t' && followers.get('\\')));
    }

    boolean escapeAQuote() {
        return followers.get('"');
    }

    /** How to read the source if they are escapes. Among tabs a database quotes no cell, unless it is asked to. */
    Syntax asEscapes(Header header) {
        boolean quotes = header.separator() != '\t' || header.quoted() || escapeAQuote();
        return new Syntax(
                quotes ? Syntax.Quotes.TIGHT : Syntax.Quotes.NONE,
                escapeAQuote() && !mayBeEscapes() ? Escapes.OF_QUOTES : Escapes.ALL);
    }
}
