package dev.sluice.config;

/** What is wrong with the file, and where. */
final class Mistake extends RuntimeException {
    private static final long serialVersionUID = 1;

    Mistake(int line, String message) {
        super("line " + line + ": " + message, null, false, false);
    }
}
