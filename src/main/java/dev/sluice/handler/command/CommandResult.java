package dev.sluice.handler.command;

import dev.sluice.job.Json;
import dev.sluice.job.Limits;

/**
 * How a program ended.
 *
 * @param truncated whether it wrote more to either output than is kept here
 */
public record CommandResult(int exitCode, String stdout, String stderr, boolean truncated) {
    /** JSON takes at most six bytes for a character, so two outputs of this length always fit a result. */
    private static final int SAFE_CHARS = Limits.RESULT_BYTES / 16;

    private static final int LAST_WORDS_CHARS = 300;

    CommandResult withinLimit() {
        if (Json.write(this).bytes().length <= Limits.RESULT_BYTES) {
            return this;
        }
        return new CommandResult(exitCode, Output.start(stdout, SAFE_CHARS), Output.start(stderr, SAFE_CHARS), true);
    }

    /** The exit code, with the last line of stderr, where programs say what went wrong. */
    String summary() {
        String complaint = stderr.strip();
        String lastLine = complaint.substring(complaint.lastIndexOf('\n') + 1);
        return "exit code " + exitCode + (lastLine.isEmpty() ? "" : ": " + Output.start(lastLine, LAST_WORDS_CHARS));
    }
}
