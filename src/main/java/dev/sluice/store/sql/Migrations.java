package dev.sluice.store.sql;

import io.quarkus.runtime.configuration.ConfigurationException;
import java.util.Arrays;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.CoreErrorCode;
import org.flywaydb.core.api.FlywayException;
import org.flywaydb.core.api.MigrationState;
import org.flywaydb.core.api.exception.FlywayValidateException;

/** Brings a database to today's format, or says in one line why it cannot. */
final class Migrations {
    private Migrations() {}

    /** @param occupied what to say of a database that holds tables of someone else's */
    static void run(Flyway migrations, String database, String occupied) {
        try {
            migrations.migrate();
        } catch (FlywayException failure) {
            if (failure instanceof FlywayValidateException && isNewer(migrations)) {
                throw new ConfigurationException(
                        database + " was written by a newer version of Sluice; run that version, or restore a backup");
            }
            throw CoreErrorCode.NON_EMPTY_SCHEMA_WITHOUT_SCHEMA_HISTORY_TABLE.equals(failure.getErrorCode())
                    ? new ConfigurationException(occupied)
                    : cannotOpen(database, failure);
        }
    }

    static ConfigurationException cannotOpen(String database, RuntimeException failure) {
        Throwable cause = failure.getCause() == null ? failure : failure.getCause();
        String reason =
                String.valueOf(cause.getMessage()).strip().lines().findFirst().orElse("");
        return new ConfigurationException("cannot open " + database + ": " + reason);
    }

    private static boolean isNewer(Flyway migrations) {
        return Arrays.stream(migrations.info().applied())
                .anyMatch(applied -> applied.getState() == MigrationState.FUTURE_SUCCESS);
    }
}
