package dev.sluice.handler.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.job.Refusal;
import java.nio.charset.Charset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the caller said of how the CSV is written.
 *
 * @param decimal null leaves it to the numbers to show their mark
 * @param separators those that the header may use; of two that fit equally well, the earlier is taken
 * @param keepsFooters whether rows that look like totals or notes are data
 */
record CsvDialect(
        Charset charset, @Nullable Character decimal, List<Character> separators, Escape escape, boolean keepsFooters) {
    enum Escape {
        AS_THE_FILE_SHOWS,
        BACKSLASH,
        NONE
    }

    static CsvDialect of(ReportInput input) {
        Charset declared = charsetNamed(input.charset());
        Character decimal = decimalMark(input.decimal());
        // Inline text was decoded with its JSON, whatever file it once came from.
        return new CsvDialect(
                input.csv() == null ? declared : UTF_8,
                decimal,
                candidates(input.separator(), decimal),
                escape(input.escape()),
                keepsFooters(input.footers()));
    }

    String charsetMend() {
        return "is not " + charset.name() + " text; set charset to the file's own, such as windows-1252";
    }

    private static Charset charsetNamed(@Nullable String name) {
        try {
            return name == null ? UTF_8 : Charset.forName(name);
        } catch (IllegalArgumentException unknown) {
            throw Refusal.invalid("charset must be a name such as UTF-8, windows-1252 or Shift_JIS, not "
                    + Cells.quote(String.valueOf(name)));
        }
    }

    private static @Nullable Character decimalMark(@Nullable String mark) {
        if (mark == null) {
            return null;
        }
        if (!mark.equals(".") && !mark.equals(",")) {
            throw Refusal.invalid("decimal must be \".\" or \",\", not " + Cells.quote(mark));
        }
        return mark.charAt(0);
    }

    private static Escape escape(@Nullable String word) {
        if (word == null) {
            return Escape.AS_THE_FILE_SHOWS;
        }
        return switch (word) {
            case "backslash", "\\" -> Escape.BACKSLASH;
            case "none" -> Escape.NONE;
            default -> throw Refusal.invalid("escape must be \"backslash\" or \"none\", not " + Cells.quote(word));
        };
    }

    private static boolean keepsFooters(@Nullable String word) {
        if (word != null && !word.equals("keep") && !word.equals("refuse")) {
            throw Refusal.invalid("footers must be \"refuse\" or \"keep\", not " + Cells.quote(word));
        }
        return "keep".equals(word);
    }

    private static List<Character> candidates(@Nullable String separator, @Nullable Character decimal) {
        if (separator == null) {
            // A file of one column shows no separator, and its decimal commas must not be taken for one.
            return decimal != null && decimal == ',' ? List.of(';', '\t', '|', ',') : List.of(',', ';', '\t', '|');
        }
        return switch (separator) {
            case ",", ";", "|", "\t" -> List.of(separator.charAt(0));
            case "tab", "\\t" -> List.of('\t');
            default ->
                throw Refusal.invalid(
                        "separator must be \",\", \";\", \"|\" or \"tab\", not " + Cells.quote(separator));
        };
    }
}
