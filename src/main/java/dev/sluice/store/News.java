package dev.sluice.store;

/** A hint from one replica to the others. It may be lost or repeated. */
public enum News {
    /** There may be new work, new room, or a finished job. */
    CHANGED,
    /** As well as that, a running job may have been taken from its worker. */
    REVOKED
}
