package dev.sluice.testkit;

/** The values of {@code sluice.store}. */
public enum Store {
    MEMORY,
    SQLITE,
    POSTGRES
}
