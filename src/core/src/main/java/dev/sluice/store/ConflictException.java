package dev.sluice.store;

/** Another writer got to a row first that no lock covers, such as an idempotency key. The next try will see it. */
public final class ConflictException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public ConflictException(Throwable cause) {
        super(cause.getMessage(), cause);
    }
}
