package dev.sluice.store.sql;

import java.sql.SQLException;

/** The database is there, and refused a statement: trying the same again is pointless. */
final class StatementException extends RuntimeException {
    private static final long serialVersionUID = 1;

    StatementException(SQLException cause) {
        super(
                "the database refused a statement: "
                        + String.valueOf(cause.getMessage()).lines().findFirst().orElse(""),
                cause);
    }
}
