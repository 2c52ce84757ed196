package dev.sluice.handler.command;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.sluice.job.Limits;
import dev.sluice.job.json.Json;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How a program ended.
 *
 * @param truncated whether it wrote more to either output than {@code stdout} and {@code stderr} hold
 * @param stdoutEnd the last of what did not fit {@code stdout}; null if all did
 * @param stderrEnd the same for {@code stderr}
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record CommandResult(
        int exitCode,
        String stdout,
        String stderr,
        boolean truncated,
        @Nullable String stdoutEnd,
        @Nullable String stderrEnd) {
    /** JSON takes at most six bytes for a character, so two starts of this length and their ends always fit a result. */
    private static final int SAFE_CHARS = Limits.RESULT_BYTES / 16;

    private static final int LAST_WORDS_CHARS = 300;
    private static final Pattern COLOURS = Pattern.compile("\\e\\[[0-?]*[ -/]*[@-~]");

    /** @param cutOff whether an output was still open */
    static CommandResult of(int exitCode, Output stdout, Output stderr, boolean cutOff) {
        CommandResult whole = of(exitCode, stdout.kept(Output.START_CHARS), stderr.kept(Output.START_CHARS), cutOff);
        return Json.write(whole).bytes().length <= Limits.RESULT_BYTES
                ? whole
                : of(exitCode, stdout.kept(SAFE_CHARS), stderr.kept(SAFE_CHARS), cutOff);
    }

    private static CommandResult of(int exitCode, Output.Kept stdout, Output.Kept stderr, boolean cutOff) {
        boolean truncated = cutOff || stdout.end() != null || stderr.end() != null;
        return new CommandResult(exitCode, stdout.start(), stderr.start(), truncated, stdout.end(), stderr.end());
    }

    /** The exit code, with the last line of stderr, where programs say what went wrong. */
    String summary() {
        // Only an end of full length, less half a pair, can have a gap before it.
        String end = Objects.requireNonNullElse(stderrEnd, "");
        String last = end.length() >= Output.END_CHARS - 1 ? end : stderr + end;
        String complaint = COLOURS.matcher(last).replaceAll("").strip().replace('\r', '\n');
        String lastLine = complaint.substring(complaint.lastIndexOf('\n') + 1);
        return "exit code " + exitCode + (lastLine.isEmpty() ? "" : ": " + Output.start(lastLine, LAST_WORDS_CHARS));
    }
}
