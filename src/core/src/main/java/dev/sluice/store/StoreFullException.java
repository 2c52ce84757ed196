package dev.sluice.store;

/** A write found no room on the disk, and was not committed. A smaller one may fit, and one that deletes does. */
public final class StoreFullException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public StoreFullException(Throwable cause) {
        super(cause);
    }
}
