package dev.sluice.store.sql;

import io.quarkus.runtime.configuration.ConfigurationException;
import org.jspecify.annotations.Nullable;

/**
 * How Sluice sits in a PostgreSQL database.
 *
 * @param schema null for the first on the user's search path
 */
public record PostgresOptions(@Nullable String schema, boolean outbox) {
    public static final PostgresOptions PLAIN = new PostgresOptions(null, false);

    public PostgresOptions {
        if (schema != null && !schema.matches("[\\w-]{1,63}")) {
            throw new ConfigurationException(
                    "sluice.postgres.schema must be 1 to 63 letters, digits, _ or -, not \"" + schema + "\"");
        }
    }
}
