package dev.sluice.handler.report;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.CsvRecordHandler;
import de.siegmar.fastcsv.reader.FieldModifier;
import dev.sluice.job.JobFailure;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds a source's header and separator, by reading its first rows with each separator in turn. */
final class HeaderSearch {
    private static final int MAX_BYTES = 256 * 1024;
    private static final int MAX_ROWS = 1_000;
    private static final int ROWS_OF_PROOF = 10;

    /** A title may be just the name of a column, so a lone cell is the header only where no table follows. */
    private static final Comparator<Candidate> BEST_FIRST = Comparator.comparingLong(Candidate::missing)
            .thenComparing(Candidate::headsTable, Comparator.reverseOrder())
            .thenComparingLong(candidate -> candidate.header().row())
            .thenComparingLong(candidate -> -candidate.header().filledCells());

    private record Candidate(Header header, long missing, boolean headsTable) {}

    /** Also notes which rows have quotes, which a record does not tell. */
    private static final class Cleaning implements FieldModifier {
        private final Set<Long> quotedRows = new HashSet<>();

        @Override
        public String modify(long row, int position, boolean quoted, String cell) {
            if (quoted) {
                quotedRows.add(row);
            }
            return Cells.clean(cell);
        }
    }

    private final List<String> columns;
    private final CsvDialect dialect;

    HeaderSearch(ReportQuery query, CsvDialect dialect) {
        this.columns = query.columns();
        this.dialect = dialect;
    }

    Header find(Source source) throws IOException {
        byte[] head = source.open().readNBytes(MAX_BYTES);
        Header best = dialect.separators().stream()
                .flatMap(separator -> candidates(rows(head, separator)).stream())
                .min(BEST_FIRST)
                .orElseThrow(() -> JobFailure.permanent(
                        "the CSV has no header row: it is empty, or its first row has a stray quote"))
                .header();
        if (best.names().stream().anyMatch(name -> name.chars().anyMatch(c -> c < '\t'))) {
            throw JobFailure.permanent("row " + best.row() + " is not text; if the file is a workbook or an archive,"
                    + " send plain CSV, and if it is UTF-16, set charset to UTF-16LE or UTF-16BE");
        }
        if (!columns.stream().allMatch(best::holds)) {
            throw missingColumns(best);
        }
        return best;
    }

    /** The rows that are not blank. */
    private List<Header> rows(byte[] head, char separator) {
        List<Header> rows = new ArrayList<>();
        Cleaning cleaning = new Cleaning();
        CsvRecordHandler cells = CsvRecordHandler.of(handler -> handler.fieldModifier(cleaning));
        CsvReader<CsvRecord> reader =
                Syntax.PADDED.open(cells, new ByteArrayInputStream(head), separator, dialect.charset());
        try {
            reader.stream()
                    .limit(MAX_ROWS)
                    .map(row -> new Header(
                            row.getStartingLineNumber(),
                            separator,
                            row.getFields(),
                            cleaning.quotedRows.contains(row.getStartingLineNumber())))
                    .filter(row -> row.filledCells() > 0)
                    .forEachOrdered(rows::add);
        } catch (CsvParseException expected) {
            // The wrong separator trips over quotes, and so does the cut at the end of the head. The rows so far stand.
        }
        return rows;
    }

    private List<Candidate> candidates(List<Header> rows) {
        List<Candidate> candidates = new ArrayList<>();
        for (Header row : rows) {
            long missing = columns.stream().filter(column -> !row.holds(column)).count();
            boolean headsTable = row.filledCells() > 1
                    && (!columns.isEmpty() || candidates.isEmpty() || startsTable(rows, candidates.size()));
            candidates.add(new Candidate(row, missing, headsTable));
            if (missing == 0 && headsTable) {
                break;
            }
        }
        return candidates;
    }

    /** A bare count names no column, so only the shape of the rows tells a title from a file of one column. */
    private static boolean startsTable(List<Header> rows, int index) {
        List<String> names = rows.get(index).names();
        List<Header> below = rows.subList(index + 1, Math.min(rows.size(), index + 1 + ROWS_OF_PROOF));
        return !names.get(0).matches("[-+\\d.]+")
                && !below.isEmpty()
                && below.stream().allMatch(row -> row.names().size() == names.size());
    }

    private JobFailure missingColumns(Header nearest) {
        String missing = columns.stream()
                .filter(column -> !nearest.holds(column))
                .map(Cells::quote)
                .collect(Collectors.joining(", "));
        String hint = nearest.names().stream().anyMatch(Cells::isUndecoded) ? " " + dialect.charsetMend() + ". It" : "";
        return JobFailure.permanent("there is no column " + missing + "; row " + nearest.row() + hint
                + " has the columns " + nearest.listing());
    }
}
