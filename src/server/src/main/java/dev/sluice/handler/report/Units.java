package dev.sluice.handler.report;

import dev.sluice.job.JobFailure;
import java.util.BitSet;
import java.util.Currency;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Knows a row of units under a header, whichever columns the query reads: it has no figure, and has words in columns
 * whose next rows hold only figures.
 */
final class Units {
    private static final int ROWS_OF_PROOF = 10;

    /** A number in any notation, an amount, a date or a time. */
    private static final Pattern FIGURE = Pattern.compile("[^\\p{L}\\d]*+\\d\\P{L}*+(?:[EeT]\\P{L}++Z?)?");

    private static final Pattern MISSING =
            Pattern.compile("(?i)[-–—.?/*]*|\\\\N|#?n[./]?a\\.?|null|nil|none|nan|unknown|missing|tb[ad]|pending");

    private static final Pattern UNIT = Pattern.compile(
            "(?is)[(\\[].*[)\\]]|.*[\\p{Sc}%‰°²³µ].*|(?:in|per) .+"
                    + "|\\p{L}{1,4}/\\p{L}{1,4}\\d?|[kcm]?m[23]?|[km]?[gl]|[kmg]?(?:wh?|b|hz|pa)|[kmt]?(?:eur|usd)|m?s|[hdtvk]"
                    + "|(?:unit|pc|piece|item|euro|dollar|sec|second|min|minute|hour|day|year|lb|ton|tonne|meter|metre|mile"
                    + "|thousand|million)s?|percent|count|number|hpa|bar|ppm|rpm|mph|ft|oz|deg ?[cf]?|stk\\.?|stück|[ymd./-]{8,10}");

    private final Header header;

    // The row in question, and what the rows below it have shown so far.
    private long row;
    private List<String> cells = List.of();
    private final BitSet figures = new BitSet();
    private final BitSet words = new BitSet();
    private int rowsWanted;

    Units(Header header) {
        this.header = header;
    }

    boolean wantsRows() {
        return rowsWanted > 0;
    }

    /** Takes the first row under a header, and those after it for as long as it {@link #wantsRows}. */
    void add(long line, List<String> texts, boolean underHeader) {
        List<String> clean = texts.stream().map(Cells::clean).toList();
        if (underHeader) {
            row = line;
            cells = clean;
            figures.clear();
            words.clear();
            rowsWanted = clean.stream().anyMatch(FIGURE.asMatchPredicate()) ? 0 : ROWS_OF_PROOF;
        } else if (rowsWanted > 0) {
            // A second row of units, or of notes on the columns, proves nothing.
            boolean isData = !figures.isEmpty() || clean.stream().anyMatch(FIGURE.asMatchPredicate());
            for (int column = 0; isData && column < clean.size(); column++) {
                if (!isMissing(clean.get(column))) {
                    (FIGURE.matcher(clean.get(column)).matches() ? figures : words).set(column);
                }
            }
            rowsWanted--;
        }
    }

    /** Throws if the row in question is one of units. A name beside one word, as in {@code Ann,absent}, is data. */
    void refuse() {
        boolean blank = cells.stream().allMatch(Units::isMissing);
        // Where no column has a unit, each may have a dash.
        int[] filled = IntStream.range(0, cells.size())
                .filter(column -> blank
                        ? cells.get(column).matches("[-–—]") && figures.get(column)
                        : !isMissing(cells.get(column)))
                .toArray();
        int[] overFigures = IntStream.of(filled)
                .filter(column -> figures.get(column) && !words.get(column))
                .toArray();
        List<String> units =
                IntStream.of(overFigures).mapToObj(cells::get).distinct().toList();
        boolean hasNothingElse = overFigures.length == filled.length && cells.size() > 1;
        if (!units.isEmpty() && (hasNothingElse || units.size() > 1 || isUnit(units.get(0)))) {
            throw JobFailure.permanent("row " + row + ", column "
                    + Cells.quote(header.names().get(overFigures[0]))
                    + ": " + Cells.quote(units.get(0))
                    + " is not a number, so this is a row of units or headings, which would be"
                    + " counted; " + Footers.MEND);
        }
    }

    private static boolean isMissing(String cell) {
        return MISSING.matcher(cell).matches();
    }

    private static boolean isUnit(String cell) {
        return UNIT.matcher(cell).matches()
                || Currency.getAvailableCurrencies().stream()
                        .anyMatch(money -> money.getCurrencyCode().equals(cell));
    }
}
