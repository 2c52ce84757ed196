package dev.sluice.handler.report;

import dev.sluice.job.JobFailure;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.Collection;

/** Reads a source in the syntax that it was written in. Most are standard CSV, and are read once. */
record Scan(ReportQuery query, CsvDialect dialect) {

    Collection<ReportGroup> groupsOf(Source source) throws IOException {
        Header header = new HeaderSearch(query, dialect).find(source);
        Reading reading = dialect.escape() == CsvDialect.Escape.BACKSLASH
                ? read(source, header, backslashes(source).asEscapes(header))
                : asWritten(source, header);
        return reading.groups(query);
    }

    private Reading asWritten(Source source, Header header) throws IOException {
        Reading plain = withoutEscapes(source, header);
        RowGrouper rows = plain.rows();
        boolean inDoubt = !plain.isWhole() || rows.firstBackslash() > 0 || rows.hasQuotesAmongTabs();
        if (!inDoubt || dialect.escape() == CsvDialect.Escape.NONE) {
            return plain;
        }
        Backslashes backslashes = backslashes(source);
        Syntax escaped = backslashes.asEscapes(header);
        if (backslashes.mustBeEscapes(header.separator())) {
            return read(source, header, escaped).or(plain);
        }
        if (!plain.isWhole()) {
            boolean worthATry = backslashes.mayBeEscapes() || backslashes.escapeAQuote();
            return worthATry ? plain.or(read(source, header, escaped)) : plain;
        }
        if (header.separator() == '\t'
                && rows.firstBackslash() > 0
                && backslashes.mayBeEscapes()
                && read(source, header, escaped).isWhole()) {
            throw JobFailure.permanent("row " + rows.firstBackslash() + " has a backslash that can be read in two ways;"
                    + " set escape to \"backslash\" if a database wrote the file, or else to \"none\"");
        }
        return plain;
    }

    private Reading withoutEscapes(Source source, Header header) throws IOException {
        Reading quoted = read(source, header, Syntax.STANDARD);
        if (quoted.trippedOnAQuote()) {
            quoted = read(source, header, Syntax.PADDED).or(quoted);
        }
        if (header.separator() != '\t' || header.quoted()) {
            return quoted;
        }
        // Among tabs, two stray quotes can pass for one cell that holds the rows between them.
        if (quoted.rows().hasRowsInACell()) {
            return read(source, header, Syntax.BARE).or(quoted);
        }
        return quoted.trippedOnAQuote() ? quoted.or(read(source, header, Syntax.BARE)) : quoted;
    }

    private Backslashes backslashes(Source source) throws IOException {
        return Backslashes.in(new InputStreamReader(source.open(), dialect.charset()));
    }

    private Reading read(Source source, Header header, Syntax syntax) throws IOException {
        return Reading.of(source, query, dialect, header, syntax);
    }
}
