package dev.sluice.handler.report;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecordHandler;
import dev.sluice.job.JobFailure;
import java.io.IOException;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** One pass over a source in one syntax, from its header to its end or to the first row that is wrong. */
final class Reading {
    private final Source source;
    private final CsvDialect dialect;
    private final Header header;
    private final Syntax syntax;
    private final RowGrouper rows;
    private @Nullable JobFailure failure;
    private boolean trippedOnAQuote;

    private Reading(Source source, ReportQuery query, CsvDialect dialect, Header header, Syntax syntax) {
        this.source = source;
        this.dialect = dialect;
        this.header = header;
        this.syntax = syntax;
        this.rows = new RowGrouper(query, dialect, header, syntax);
    }

    static Reading of(Source source, ReportQuery query, CsvDialect dialect, Header header, Syntax syntax)
            throws IOException {
        Reading reading = new Reading(source, query, dialect, header, syntax);
        reading.read();
        return reading;
    }

    private void read() throws IOException {
        try (CsvReader<Object> reader = syntax.open(rows, source.open(), header.separator(), dialect.charset())) {
            reader.skipLines(Math.toIntExact(header.row() - 1));
            reader.forEach(neverBuilt -> {});
        } catch (CsvParseException wrapped) {
            // FastCSV wraps whatever the rows or the source throw.
            if (wrapped.getCause() instanceof JobFailure badRow) {
                failure = badRow;
                return;
            }
            rethrowCause(wrapped);
            trippedOnAQuote = true;
            failure =
                    JobFailure.permanent("row " + rows.row() + " has a stray or unclosed quote, or a cell of more than "
                            + Syntax.MAX_CELL_CHARS + " characters; within quotes, write a quote as \"\"");
        }
    }

    private static void rethrowCause(CsvParseException wrapped) {
        if (wrapped.getCause() instanceof Error error) {
            throw error;
        } else if (wrapped.getCause() instanceof RuntimeException cause) {
            throw cause;
        }
    }

    RowGrouper rows() {
        return rows;
    }

    boolean isWhole() {
        return failure == null;
    }

    boolean trippedOnAQuote() {
        return trippedOnAQuote;
    }

    /** The one that got further, so that an error is about the data and not about the wrong syntax. This one in a tie. */
    Reading or(Reading other) {
        return !isWhole() && (other.isWhole() || other.rows.row() > rows.row()) ? other : this;
    }

    /** Throws if a row was wrong, or if one that is no data was counted. */
    Collection<ReportGroup> groups(ReportQuery query) throws IOException {
        if (failure != null) {
            throw failure;
        }
        if (!dialect.keepsFooters()) {
            if (!rows.footers().totals().isEmpty()) {
                refuseTotals(new Totals(query, dialect, header, rows.footers().totals()));
            }
            rows.footers().refuseStrays();
        }
        return rows.groups();
    }

    private void refuseTotals(Totals totals) throws IOException {
        try (var reader = syntax.open(CsvRecordHandler.of(), source.open(), header.separator(), dialect.charset())) {
            reader.skipLines(Math.toIntExact(header.row() - 1));
            reader.forEach(row -> totals.add(row.getStartingLineNumber(), row.getFields()));
        } catch (CsvParseException wrapped) {
            rethrowCause(wrapped);
            throw wrapped;
        }
        totals.refuse();
    }
}
