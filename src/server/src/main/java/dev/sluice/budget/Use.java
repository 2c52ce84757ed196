package dev.sluice.budget;

/** The parts of the {@link Budget}. What is large has parts of its own, so that it never keeps out what is small. */
public enum Use {
    /** Connections that carry a request. They are counted; all the others are in bytes. */
    CONNECTIONS,
    /** What every request costs, with its head, and with its body and answer as far as those are small. */
    REQUESTS,
    BODIES,
    /** The jobs that bodies turn into, which cost far more than their bytes when they are small. */
    JOBS,
    ANSWERS,
    /** The answers to claims, apart from the others so that no reader holds up a worker. */
    CLAIMS;

    boolean isLarge() {
        return this != CONNECTIONS && this != REQUESTS;
    }
}
