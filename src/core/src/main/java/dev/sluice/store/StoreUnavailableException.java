package dev.sluice.store;

/** The store cannot be reached or written for now. A write that fails so may still have been committed. */
public final class StoreUnavailableException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final boolean tooSlow;

    public StoreUnavailableException(Throwable cause) {
        this(cause, false);
    }

    public StoreUnavailableException(Throwable cause, boolean tooSlow) {
        super(String.valueOf(cause.getMessage()).lines().findFirst().orElse(""), cause);
        this.tooSlow = tooSlow;
    }

    /** Whether the store is there, and gave a statement up because it took too long. */
    public boolean isTooSlow() {
        return tooSlow;
    }
}
