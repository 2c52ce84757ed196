package dev.sluice.dashboard.view;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.regex.Pattern;

/** Makes plain text of what a program wrote for a terminal. */
final class Terminal {
    /** ECMA-48's control sequences, its strings such as a title or a link, and all shorter escapes. */
    private static final Pattern ESCAPES =
            Pattern.compile("\\e(\\[[0-?]*+[ -/]*+[@-~]?|[\\]PX^_][^\\a\\e\\n]*+|[ -/]*+[0-~]?)");

    private static final Pattern CONTROLS = Pattern.compile("[\\p{Cntrl}&&[^\\t\\n\\r]]");

    private Terminal() {}

    static String plain(String printed) {
        String text = CONTROLS.matcher(ESCAPES.matcher(printed).replaceAll("")).replaceAll("");
        return Arrays.stream(text.split("\n", -1)).map(Terminal::lastDrawn).collect(joining("\n"));
    }

    /** A progress bar draws its line again after each carriage return. */
    private static String lastDrawn(String line) {
        return Arrays.stream(line.split("\r", -1)).reduce("", (earlier, later) -> later.isEmpty() ? earlier : later);
    }
}
