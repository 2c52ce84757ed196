package dev.sluice.blackbox.harness;

/** The values of {@code sluice.store}. */
public enum Store {
    MEMORY,
    SQLITE,
    POSTGRES
}
