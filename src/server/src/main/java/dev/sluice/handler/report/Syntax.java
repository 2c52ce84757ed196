package dev.sluice.handler.report;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvReader.CsvReaderBuilder;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import dev.sluice.job.Limits;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.Charset;

/**
 * How a source writes a cell that holds a separator, a quote or a line break.
 *
 * @param escapes the characters that a backslash escapes; with none, a backslash is text
 */
record Syntax(Quotes quotes, String escapes) {
    static final int MAX_CELL_CHARS = Limits.MIB;

    /** RFC 4180. */
    static final Syntax STANDARD = new Syntax(Quotes.TIGHT, "");

    /** Only FastCSV's slower parser takes spaces around quotes, so it is kept for the files that need it. */
    static final Syntax PADDED = new Syntax(Quotes.PADDED, "");

    /** Tab-separated values, in which a quote is text. */
    static final Syntax BARE = new Syntax(Quotes.NONE, "");

    private static final char NOT_A_CHARACTER = '\uFFFF';

    enum Quotes {
        TIGHT,
        PADDED,
        NONE
    }

    <T> CsvReader<T> open(CsvCallbackHandler<T> rows, InputStream bytes, char separator, Charset charset) {
        CsvReaderBuilder reader = CsvReader.builder()
                .fieldSeparator(separator)
                .quoteCharacter(quotes == Quotes.NONE ? NOT_A_CHARACTER : '"')
                .trimWhitespacesAroundQuotes(quotes == Quotes.PADDED)
                .detectBomHeader(true)
                .allowUnclosedQuote(false)
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .maxBufferSize(MAX_CELL_CHARS);
        return escapes.isEmpty()
                ? reader.build(rows, bytes, charset)
                : reader.build(rows, new Escapes(new InputStreamReader(bytes, charset), escapes));
    }

    /** What a cell of the reader stands for. */
    String text(String cell) {
        return Cells.clean(escapes.isEmpty() ? cell : Escapes.restore(cell));
    }
}
