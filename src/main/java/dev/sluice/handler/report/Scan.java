package dev.sluice.handler.report;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import dev.sluice.job.JobFailure;
import java.io.IOException;
import java.util.Collection;

/** Reads a source from its header to its end. */
record Scan(Query query, Dialect dialect) {

    Collection<Group> groupsOf(Source source) throws IOException {
        Header header = new HeaderSearch(query, dialect).find(source);
        try {
            return read(source, header, false);
        } catch (CsvParseException perhapsPaddedQuotes) {
            // Only FastCSV's slower parser takes spaces around quotes, so it is kept for the files that need it.
            return read(source, header, true);
        }
    }

    private Collection<Group> read(Source source, Header header, boolean trimQuotes) throws IOException {
        Rows rows = new Rows(query, dialect, header, trimQuotes);
        try (CsvReader<Object> reader = Dialect.reader(header.separator())
                .trimWhitespacesAroundQuotes(trimQuotes)
                .build(rows, source.open(), dialect.charset())) {
            reader.skipLines(Math.toIntExact(header.row() - 1));
            reader.forEach(neverBuilt -> {});
        } catch (CsvParseException failure) {
            // FastCSV wraps whatever the rows or the source throw.
            if (failure.getCause() instanceof Error error) {
                throw error;
            } else if (failure.getCause() instanceof RuntimeException cause) {
                throw cause;
            }
            throw trimQuotes ? malformed(rows.row()) : failure;
        }
        return rows.groups();
    }

    private static JobFailure malformed(long row) {
        return JobFailure.permanent("row " + row + " has a stray or unclosed quote, or a cell of more than "
                + Dialect.MAX_CELL_CHARS + " characters; within quotes, write a quote as \"\"");
    }
}
