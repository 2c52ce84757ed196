package dev.sluice.engine.simulation;

/** A promise that did not hold. */
final class Broken extends AssertionError {
    private static final long serialVersionUID = 1;

    private Broken(String promise, Object evidence) {
        super("broken: " + promise + "\n" + evidence);
    }

    static void require(boolean holds, String promise, Object evidence) {
        if (!holds) {
            throw new Broken(promise, evidence);
        }
    }
}
