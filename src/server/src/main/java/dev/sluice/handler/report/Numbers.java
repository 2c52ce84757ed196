package dev.sluice.handler.report;

import java.math.BigDecimal;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads the numbers of one source. Unless the caller named the decimal mark, the first number that has one settles it
 * for the source, and {@code 1,234}, which reads both ways, is refused.
 */
final class Numbers {
    private static final int MAX_CHARS = 100;
    private static final int MAX_SCALE = 400;
    private static final char UNSETTLED = '?';

    private static final Pattern WITH_POINT = notation("\\.", ",");
    private static final Pattern WITH_COMMA = notation(",", "\\.");
    private static final Pattern NOT_OF_THE_VALUE = Pattern.compile("[^-+\\dEe.]");

    /** How ledgers write a negative amount: {@code (4.25)} and {@code 4.25-}. */
    private static final Pattern LEDGER_NEGATIVE = Pattern.compile("^\\((.+)\\)$|^(.+)-$");

    /** How databases export a missing value. */
    private static final Set<String> NULLS = Set.of(Cells.NULL, "NULL");

    private final boolean declared;
    private final boolean semicolons;
    private char mark;

    Numbers(@Nullable Character declaredMark, char separator) {
        this.semicolons = separator == ';';
        this.declared = declaredMark != null;
        this.mark = declaredMark == null ? UNSETTLED : declaredMark;
    }

    /** Thousands may be set off by the other mark, a space or an apostrophe, in threes or in the Indian way. */
    private static Pattern notation(String mark, String otherMark) {
        String gap = "[" + otherMark + " \u00A0\u2009\u202F'\u2019]";
        String grouped = "[1-9]\\d{0,2}(" + gap + ")(?:\\d{3}\\1)*\\d{3}|[1-9]\\d?(?:" + otherMark + "\\d\\d)+"
                + otherMark + "\\d{3}";
        return Pattern.compile(
                "[-+]?(?:(?:\\d+|" + grouped + ")(?:" + mark + "\\d*)?|" + mark + "\\d+)(?:[Ee][-+]?\\d{1,3})?");
    }

    /**
     * Reads a trimmed cell.
     *
     * @throws NumberFormatException with a message that completes a sentence about the cell
     */
    void read(char[] text, int start, int end, Decimal into) {
        if (start == end) {
            into.clear();
        } else if (!readPlain(text, start, end, into)) {
            String cell = new String(text, start, end - start);
            if (NULLS.contains(cell)) {
                into.clear();
            } else {
                into.set(readAny(cell));
            }
        }
    }

    /** The fast way, for a minus, digits that fit a {@code long}, and the mark that is already settled. */
    private boolean readPlain(char[] text, int start, int end, Decimal into) {
        int first = text[start] == '-' ? start + 1 : start;
        int markAt = -1;
        long digits = 0;
        for (int i = first; i < end; i++) {
            char c = text[i];
            if (c >= '0' && c <= '9') {
                digits = digits * 10 + (c - '0');
            } else if (c == mark && markAt < 0 && mark != UNSETTLED) {
                markAt = i;
            } else {
                return false;
            }
        }
        int count = end - first - (markAt < 0 ? 0 : 1);
        int scale = markAt < 0 ? 0 : end - markAt - 1;
        boolean mayBeThousands = scale == 3 && mark == ',' && !declared;
        if (count == 0 || count > Decimal.LONG_DIGITS || mayBeThousands) {
            return false;
        }
        into.set(first == start ? digits : -digits, scale);
        return true;
    }

    private BigDecimal readAny(String cell) {
        if (cell.length() > MAX_CHARS) {
            throw new NumberFormatException("is not a number of at most " + MAX_CHARS + " characters");
        }
        String text = LEDGER_NEGATIVE.matcher(cell.replace('\u2212', '-')).replaceFirst("-$1$2");
        settleMark(text);
        String pointed = mark == ',' ? text.replace(".", "").replace(',', '.') : text;
        BigDecimal value = new BigDecimal(NOT_OF_THE_VALUE.matcher(pointed).replaceAll(""));
        if (Math.abs(value.scale()) > MAX_SCALE) {
            throw new NumberFormatException("has an exponent beyond " + MAX_SCALE);
        }
        return value;
    }

    /** Returns only if the text is a number with the source's mark. */
    private void settleMark(String text) {
        boolean point = WITH_POINT.matcher(text).matches();
        boolean comma = WITH_COMMA.matcher(text).matches();
        if (!point && !comma) {
            throw new NumberFormatException("is not a number; correct the cell or leave it empty");
        }
        // Spreadsheets save with semicolons where the mark is a comma, and there 1.500 is fifteen hundred.
        boolean pointMayGroup = mark == ',' || (mark == UNSETTLED && semicolons);
        if (!declared && point && comma && (text.contains(",") || (pointMayGroup && text.contains(".")))) {
            throw new NumberFormatException("can be read in two ways; set decimal to the file's mark, \".\" or \",\"");
        }
        if (!text.contains(".") && !text.contains(",")) {
            return;
        }
        if (mark == UNSETTLED) {
            mark = point ? '.' : ',';
        } else if (mark == '.' ? !point : !comma) {
            throw new NumberFormatException(
                    declared
                            ? "is not a number when decimal is \"" + mark + "\"; change decimal or correct the cell"
                            : "does not fit the decimal mark \"" + mark + "\" of the numbers before it; set decimal");
        }
    }
}
