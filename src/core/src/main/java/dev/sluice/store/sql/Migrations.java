package dev.sluice.store.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.job.SetupException;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.CoreErrorCode;
import org.flywaydb.core.api.FlywayException;
import org.flywaydb.core.api.MigrationState;
import org.flywaydb.core.api.ResourceProvider;
import org.flywaydb.core.api.configuration.FluentConfiguration;
import org.flywaydb.core.api.exception.FlywayValidateException;
import org.flywaydb.core.api.resource.LoadableResource;
import org.flywaydb.core.internal.resource.classpath.ClassPathResource;
import org.jspecify.annotations.Nullable;

/** Brings a database to today's format, or says in one line why it cannot. */
final class Migrations {
    /** Both databases have these. They are listed, since a native image cannot look through its class path. */
    private static final List<String> SCRIPTS = List.of(
            "V1__create_tables.sql",
            "V2__workers_order_and_workflows.sql",
            "V3__histories_and_unique_names.sql",
            "V4__claims_by_type.sql",
            "V5__versions_and_floors.sql",
            "V6__durable_functions.sql");

    private record Scripts(List<LoadableResource> all) implements ResourceProvider {
        @Override
        public @Nullable LoadableResource getResource(String name) {
            return null;
        }

        @Override
        public Collection<LoadableResource> getResources(String prefix, String[] suffixes) {
            return all.stream()
                    .filter(script -> script.getFilename().startsWith(prefix))
                    .toList();
        }
    }

    private Migrations() {}

    /** @param database the folder of its scripts */
    static FluentConfiguration of(String database, DataSource source) {
        ClassLoader loader = Migrations.class.getClassLoader();
        List<LoadableResource> scripts = SCRIPTS.stream()
                .<LoadableResource>map(
                        name -> new ClassPathResource(null, "db/" + database + "/" + name, loader, UTF_8))
                .toList();
        return Flyway.configure(loader)
                .dataSource(source)
                .outputQueryResults(false)
                .javaMigrationClassProvider(List::of)
                .resourceProvider(new Scripts(scripts));
    }

    /** @param occupied what to say of a database that holds tables of someone else's */
    static void run(Flyway migrations, String database, String occupied) {
        try {
            migrations.migrate();
        } catch (FlywayException failure) {
            if (failure instanceof FlywayValidateException && isNewer(migrations)) {
                throw new SetupException(
                        database + " was written by a newer version of Sluice; run that version, or restore a backup");
            }
            throw CoreErrorCode.NON_EMPTY_SCHEMA_WITHOUT_SCHEMA_HISTORY_TABLE.equals(failure.getErrorCode())
                    ? new SetupException(occupied)
                    : cannotOpen(database, failure);
        }
    }

    static SetupException cannotOpen(String database, RuntimeException failure) {
        Throwable cause = failure;
        while (!(cause instanceof SQLException) && cause.getCause() != null) {
            cause = cause.getCause();
        }
        String reason =
                String.valueOf(cause.getMessage()).strip().lines().findFirst().orElse("");
        return new SetupException("cannot open " + database + ": " + reason);
    }

    private static boolean isNewer(Flyway migrations) {
        return Arrays.stream(migrations.info().applied())
                .anyMatch(applied -> applied.getState() == MigrationState.FUTURE_SUCCESS);
    }
}
