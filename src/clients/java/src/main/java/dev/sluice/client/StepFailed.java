package dev.sluice.client;

/**
 * A step has used up its attempts, a child was refused, or one that was joined did not succeed. It has no cause, so that
 * it is alike at each replay. If the handler does not catch it, the job fails for good.
 */
public final class StepFailed extends RuntimeException {

    private final String step;
    private final String error;

    StepFailed(String step, String error) {
        super("the step \"" + step + "\" failed: " + error);
        this.step = step;
        this.error = error;
    }

    /** Its name, counted if it repeats: {@code poll#2}. */
    public String step() {
        return step;
    }

    /** The text that Sluice has stored. */
    public String error() {
        return error;
    }
}
