package dev.sluice.store;

/**
 * Another writer got to a row first: one that no lock covers, such as an idempotency key, or one that this writer had kept from an
 * earlier commit. The next try will see it.
 */
public final class ConflictException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public ConflictException(String message) {
        super(message, null, false, false);
    }

    public ConflictException(Throwable cause) {
        super(cause.getMessage(), cause);
    }
}
