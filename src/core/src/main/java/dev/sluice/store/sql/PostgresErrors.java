package dev.sluice.store.sql;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.store.ConflictException;
import dev.sluice.store.StoreUnavailableException;
import java.sql.SQLException;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** Tells PostgreSQL's errors apart: a conflict to try again, a statement at fault, or a server that is away. */
final class PostgresErrors {
    /** The SQLSTATE classes of bad data, a broken constraint, and a value too large. */
    private static final Set<String> STATEMENT_FAULTS = Set.of("22", "23", "54");

    /** A duplicate key, and a deadlock. */
    private static final Set<String> CONFLICTS = Set.of("23505", "40P01");

    static final String STANDBY =
            "the server is a standby, which takes no writes; sluice.postgres.url must lead to the primary";

    private static final String TIMED_OUT = "57014";

    private PostgresErrors() {}

    static RuntimeException translate(SQLException failure) {
        String state = requireNonNullElse(failure.getSQLState(), "08000");
        if (failure instanceof PSQLException refusal && isFromStandby(refusal.getServerErrorMessage())) {
            return new StoreUnavailableException(new SQLException(STANDBY, state, failure));
        }
        if (CONFLICTS.contains(state)) {
            return new ConflictException(failure);
        }
        return STATEMENT_FAULTS.contains(state.substring(0, 2))
                ? new StatementException(failure)
                : new StoreUnavailableException(failure, state.equals(TIMED_OUT));
    }

    /** Its refusal of READ WRITE has no SQLSTATE of its own, and its words are in the server's language. */
    private static boolean isFromStandby(@Nullable ServerErrorMessage error) {
        return error != null
                && "0A000".equals(error.getSQLState())
                && "call_bool_check_hook".equals(error.getRoutine());
    }
}
