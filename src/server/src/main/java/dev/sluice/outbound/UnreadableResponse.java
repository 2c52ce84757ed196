package dev.sluice.outbound;

/** A response that breaks HTTP's rules too badly to be read. Its message says how. */
final class UnreadableResponse extends RuntimeException {
    private static final long serialVersionUID = 1;
    private static final int QUOTED_CHARS = 60;

    UnreadableResponse(String cause) {
        super(cause, null, false, false);
    }

    static UnreadableResponse quoting(String cause, String text) {
        String start = text.substring(0, Math.min(text.length(), QUOTED_CHARS));
        return new UnreadableResponse(cause + ": \"" + start.strip().replaceAll("[^ -~]", "?") + "\"");
    }
}
