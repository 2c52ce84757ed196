package dev.sluice.embedded;

import dev.sluice.embedded.Settings.Store;
import dev.sluice.job.SetupException;
import dev.sluice.store.sql.LeftJobs;
import dev.sluice.store.sql.PostgresOptions;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.sql.DataSource;
import org.jboss.logging.Logger;
import org.postgresql.PGConnection;

/** Chooses the store of an application's jobs, and says so if another one holds some. */
final class StoreSelection {
    private static final Logger LOG = Logger.getLogger(StoreSelection.class);

    /** The writer's, the listener's, the readers', and one for the application. */
    private static final int LEAST_CONNECTIONS = 4;

    private final Settings settings;
    private final Map<String, DataSource> candidates;

    /** @param candidates the application's data sources by name; only its main one, if it has that */
    StoreSelection(Settings settings, Map<String, DataSource> candidates) {
        this.settings = settings;
        this.candidates = candidates;
    }

    /** The application's PostgreSQL, or empty if the jobs are to be elsewhere. */
    Optional<DataSource> postgres() {
        Store named = settings.store().orElse(null);
        if (named == Store.SQLITE || named == Store.MEMORY) {
            warnOfJobsInPostgres();
            return Optional.empty();
        }

        Optional<DataSource> found = find();
        if (found.isEmpty() && named == Store.POSTGRES) {
            throw new SetupException("sluice.store is postgres, but the application has no PostgreSQL data source");
        }
        if (found.isPresent() && named == null && inFolder().unfinished() > 0) {
            LOG.warnf(
                    "Sluice stays on SQLite, since %s holds unfinished jobs. It moves to the application's PostgreSQL at the"
                            + " first start without any, or with sluice.store=postgres",
                    settings.dataDir());
            warnOfJobsInPostgres();
            return Optional.empty();
        }
        found.ifPresent(StoreSelection::checkSize);
        return found;
    }

    PostgresOptions postgresOptions() {
        return new PostgresOptions("the application's database", settings.schema(), true, true, () -> {});
    }

    void warnOfJobsInFolder() {
        warn(inFolder(), "The folder " + settings.dataDir(), "sqlite");
    }

    void warnOfJobsInPostgres() {
        for (DataSource source : candidates.values()) {
            try {
                if (isPostgres(source)) {
                    LeftJobs left = LeftJobs.in(source, postgresOptions());
                    warn(left, "The schema " + settings.schema() + " of the application's database", "postgres");
                }
            } catch (SQLException away) {
                LOG.warnf("Cannot tell whether the application's database holds jobs: %s", away.getMessage());
            }
        }
    }

    private Optional<DataSource> find() {
        List<String> names = new ArrayList<>();
        candidates.forEach((name, source) -> {
            try {
                if (isPostgres(source)) {
                    names.add(name);
                }
            } catch (SQLException away) {
                throw new SetupException(
                        "cannot reach the application's database, which may hold its jobs; if it does not,"
                                + " set sluice.store=sqlite: " + away.getMessage());
            }
        });
        if (names.size() > 1) {
            throw new SetupException(
                    "the application has several PostgreSQL data sources; set sluice.data-source to one of " + names);
        }
        return names.stream().findAny().map(candidates::get);
    }

    private static boolean isPostgres(DataSource source) throws SQLException {
        try (Connection connection = source.getConnection()) {
            return connection.isWrapperFor(PGConnection.class);
        }
    }

    /** With fewer, Sluice would start and leave the application none. */
    private static void checkSize(DataSource pool) {
        try {
            borrow(pool, LEAST_CONNECTIONS);
        } catch (SQLException tooFew) {
            throw new SetupException(
                    "Sluice keeps three connections of the application's pool, which must have at least "
                            + LEAST_CONNECTIONS + ": " + tooFew.getMessage());
        }
    }

    private static void borrow(DataSource pool, int connections) throws SQLException {
        if (connections > 0) {
            try (Connection unused = pool.getConnection()) {
                borrow(pool, connections - 1);
            }
        }
    }

    private LeftJobs inFolder() {
        try {
            return LeftJobs.in(settings.dataDir());
        } catch (SQLException unreadable) {
            throw new SetupException("cannot tell whether " + settings.dataDir() + " (sluice.data-dir) holds jobs: "
                    + unreadable.getMessage());
        }
    }

    private static void warn(LeftJobs left, String where, String store) {
        if (left.all() > 0) {
            LOG.warnf(
                    "%s holds %d jobs, %d of them unfinished, which this application does not see. sluice.store=%s would use it",
                    where, left.all(), left.unfinished(), store);
        }
    }
}
