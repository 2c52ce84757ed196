package dev.sluice.job;

/** Sluice cannot start as it is set up. The message is for the operator: one line that names the mend. */
public final class SetupException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public SetupException(String message) {
        super(message);
    }
}
