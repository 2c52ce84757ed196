package dev.sluice.race;

import java.sql.SQLException;

/** A job library whose handlers are running. */
interface Library {
    int HANDLERS = 100;

    /** Returns once the job is on disk. */
    void enqueue(String text) throws SQLException;
}
