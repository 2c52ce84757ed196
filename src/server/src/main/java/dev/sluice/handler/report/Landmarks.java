package dev.sluice.handler.report;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Knows the rows below a header that are not data: the header again, what a client prints, totals and notes. */
final class Landmarks {
    enum Kind {
        DATA,
        /** Of another export that was joined on. */
        SAME_HEADER,
        OTHER_HEADER,
        /** In a file of one column, where the header again cannot be told from a value. */
        OWN_NAME,
        /** The rule under the header, or the count of rows, that {@code psql} and {@code sqlcmd} print. */
        DECORATION,
        /** By its label alone, which data may have too. */
        TOTAL,
        /** By its first word alone. */
        NOTE
    }

    private static final String TOTAL_WORDS = "total|subtotal|sub-total|grand total|gesamt|summe";
    private static final String TOTAL_LABELS =
            "sum|all|overall|ergebnis|insgesamt|zwischensumme|totaal|summa|suma|razem|итого|всего|合計|合计|総計|总计|小計";
    private static final String NOTE_WORDS =
            "exported|generated|printed|created|downloaded|source|notes|note:|copyright";

    private static final Pattern TOTAL =
            Pattern.compile("(?isu)(?:" + TOTAL_WORDS + ").*|.* total|(?:" + TOTAL_LABELS + "):?");
    private static final Pattern NOTE = Pattern.compile("(?is)(?:" + NOTE_WORDS + ")[: ].*");
    private static final Pattern ROW_COUNT = Pattern.compile("\\(\\d+ rows?(?: affected)?\\)");

    /** So much of a word is in {@link #sketches}. */
    private static final int STEM = 5;

    private final List<String> names;
    private final String onlyName;
    private final boolean hasNumberAsName;
    private final boolean[] sketches = new boolean[1 << 15];

    Landmarks(Header header) {
        names = header.names().subList(0, header.width()).stream()
                .map(Landmarks::bare)
                .toList();
        onlyName = String.join("", header.names());
        hasNumberAsName = names.stream()
                .anyMatch(name -> !name.isEmpty() && isLikeANumber(name.charAt(0), name.charAt(name.length() - 1)));
        words(TOTAL_WORDS + "|" + NOTE_WORDS).forEach(word -> mark(word.substring(0, STEM)));
        words(TOTAL_LABELS).forEach(label -> Stream.of(label, label + ":").forEach(this::mark));
        names.stream()
                .filter(name -> !name.isEmpty())
                .forEach(name -> Stream.of(name, '"' + name + '"').forEach(this::mark));
    }

    /** It is asked of each row's first filled cell, so it rules out nearly all data by a few of its characters. */
    boolean mayBegin(char[] text, int start, int end) {
        if (!hasNumberAsName && isLikeANumber(text[start], text[end - 1])) {
            return false;
        }
        return sketches[sketch(text, start, end)]
                || text[start] == '('
                || (end - start > STEM
                        && (sketches[sketch(text, start, start + STEM)] || sketches[sketch(text, end - STEM, end)]));
    }

    Kind kindOf(List<String> row, boolean underHeader) {
        List<String> cells = row.stream().map(Landmarks::bare).toList();
        List<String> filled = cells.stream().filter(cell -> !cell.isEmpty()).toList();
        if (filled.isEmpty()) {
            return Kind.DECORATION;
        }
        long inPlace = IntStream.range(0, Math.min(cells.size(), names.size()))
                .filter(i -> !names.get(i).isEmpty() && names.get(i).equals(cells.get(i)))
                .count();
        long named = names.stream().filter(name -> !name.isEmpty()).count();
        if (named == 1 && inPlace == 1) {
            return Cells.clean(String.join("", row)).equals(onlyName) ? Kind.OWN_NAME : Kind.DATA;
        }
        if (inPlace == named && filled.size() == named) {
            return Kind.SAME_HEADER;
        }
        if (inPlace * 2 > named
                || (filled.size() == named
                        && named > 1
                        && filled.stream().distinct().filter(names::contains).count() == named)) {
            return Kind.OTHER_HEADER;
        }
        String first = filled.get(0);
        if ((filled.size() == 1 && ROW_COUNT.matcher(first).matches()) || (underHeader && isRule(filled, named))) {
            return Kind.DECORATION;
        }
        if (TOTAL.matcher(first).matches()) {
            return Kind.TOTAL;
        }
        return filled.size() == 1 && named > 1 && NOTE.matcher(first).matches() ? Kind.NOTE : Kind.DATA;
    }

    /** As ids and dates are, with which most rows begin. */
    private static boolean isLikeANumber(char first, char last) {
        return first >= '0' && first <= '9' && last >= '0' && last <= '9';
    }

    /** A lone hyphen in each cell is how people write that a value is missing. */
    private static boolean isRule(List<String> filled, long named) {
        String line = String.join("", filled);
        return line.length() > named + 1 && line.matches("[-+]+");
    }

    /** The byte-order mark of a joined export stands before its first quote, which the parser then takes for text. */
    private static String bare(String cell) {
        String text = Cells.clean(cell);
        boolean quoted = text.length() > 1 && text.startsWith("\"") && text.endsWith("\"");
        return (quoted ? text.substring(1, text.length() - 1) : text).toLowerCase(Locale.ROOT);
    }

    private static Stream<String> words(String alternatives) {
        return Stream.of(alternatives.split("\\|", -1));
    }

    private void mark(String text) {
        sketches[sketch(text.toCharArray(), 0, text.length())] = true;
    }

    /** The length and three characters, of which the low five bits are the same in either letter case. */
    private static int sketch(char[] text, int start, int end) {
        int letters = (text[start] & 31) << 10 | (text[(start + end) >>> 1] & 31) << 5 | (text[end - 1] & 31);
        return (letters + (end - start) * 5_003) & ((1 << 15) - 1);
    }
}
