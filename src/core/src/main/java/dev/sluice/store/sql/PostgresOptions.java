package dev.sluice.store.sql;

import dev.sluice.job.SetupException;
import org.jspecify.annotations.Nullable;

/**
 * How Sluice sits in a PostgreSQL database.
 *
 * @param name what a message calls the database
 * @param schema null for the first on the user's search path
 * @param guest whether the pool is an application's, which may use all of it
 * @param onOutage lets whoever owns the pool close its idle connections, since the server may still have those that were given up
 */
public record PostgresOptions(String name, @Nullable String schema, boolean outbox, boolean guest, Runnable onOutage) {

    public PostgresOptions {
        if (schema != null && !schema.matches("[\\w-]{1,63}")) {
            throw new SetupException(
                    "sluice.postgres.schema must be 1 to 63 letters, digits, _ or -, not \"" + schema + "\"");
        }
    }

    /** Its name on a connection with any search path. */
    String table(String table) {
        return schema == null ? table : '"' + schema + "\"." + table;
    }
}
