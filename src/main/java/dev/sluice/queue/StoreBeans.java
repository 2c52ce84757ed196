package dev.sluice.queue;

import dev.sluice.settings.PostgresUrl;
import dev.sluice.settings.Settings;
import dev.sluice.settings.Settings.StoreKind;
import dev.sluice.store.JobStore;
import dev.sluice.store.memory.MemoryStore;
import dev.sluice.store.sql.CopyMark;
import dev.sluice.store.sql.PostgresOptions;
import dev.sluice.store.sql.SqlStore;
import dev.sluice.store.sql.StoreCopy;
import io.agroal.api.AgroalDataSource;
import io.quarkus.agroal.DataSource;
import io.quarkus.flyway.FlywayDataSource;
import io.quarkus.runtime.configuration.ConfigurationException;
import io.quarkus.runtime.configuration.MemorySize;
import io.smallrye.config.SmallRyeConfig;
import jakarta.enterprise.inject.Instance;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.Map;
import org.flywaydb.core.Flyway;
import org.jboss.logging.Logger;
import org.postgresql.Driver;

/** Opens the store that the settings choose. A pool connects only when it is used, so the others cost nothing. */
@Singleton
public class StoreBeans {
    private static final Logger LOG = Logger.getLogger(StoreBeans.class);

    private final Settings settings;
    private final StoreKind kind;
    private final boolean named;
    private final Instance<AgroalDataSource> sqlite;
    private final Instance<Flyway> sqliteMigrations;
    private final Instance<AgroalDataSource> postgres;
    private final Instance<Flyway> postgresMigrations;

    StoreBeans(
            Settings settings,
            SmallRyeConfig config,
            @DataSource("sqlite") Instance<AgroalDataSource> sqlite,
            @FlywayDataSource("sqlite") Instance<Flyway> sqliteMigrations,
            @DataSource("postgres") Instance<AgroalDataSource> postgres,
            @FlywayDataSource("postgres") Instance<Flyway> postgresMigrations) {
        this.settings = settings;
        this.sqlite = sqlite;
        this.sqliteMigrations = sqliteMigrations;
        this.postgres = postgres;
        this.postgresMigrations = postgresMigrations;
        named = !config.getConfigValue("sluice.store").isDefault();
        // A URL must not make a service that has stored jobs start without them.
        boolean onlyInFolder = SqlStore.isIn(settings.dataDir()) && !new CopyMark(settings.dataDir()).isCopied();
        kind = !named && settings.postgres().url().isPresent() && !onlyInFolder ? StoreKind.POSTGRES : settings.store();
    }

    public StoreKind kind() {
        return kind;
    }

    /** Copies the data folder's database to {@code sluice.postgres.url}, and says how many rows each table had. */
    public Map<String, Long> copyToPostgres() {
        checkUrl("--to");
        return new StoreCopy(settings.dataDir(), sqlite.get(), sqliteMigrations.get())
                .to(postgres.get(), postgresMigrations.get(), postgresOptions());
    }

    @Produces
    @Singleton
    JobStore store() {
        if (kind != StoreKind.POSTGRES && settings.postgres().outbox()) {
            throw new ConfigurationException("sluice.postgres.outbox needs sluice.store=postgres");
        }
        if (!named && kind == StoreKind.SQLITE && settings.postgres().url().isPresent()) {
            LOG.warnf(
                    "sluice.postgres.url is not used, since %s holds a database. Move its jobs with the command copy;"
                            + " or set sluice.store, to say which one you mean",
                    settings.dataDir());
        }
        return switch (kind) {
            case MEMORY -> new MemoryStore(maxBytes(settings.memory()), Clock.systemUTC());
            case SQLITE -> SqlStore.sqlite(settings.dataDir(), sqlite.get(), sqliteMigrations.get());
            case POSTGRES -> {
                checkUrl("sluice.postgres.url");
                yield SqlStore.postgres(postgres.get(), postgresMigrations.get(), postgresOptions());
            }
        };
    }

    private static long maxBytes(Settings.Memory memory) {
        return memory.maxBytes()
                .map(MemorySize::asLongValue)
                .orElse(Runtime.getRuntime().maxMemory() / 4);
    }

    private PostgresOptions postgresOptions() {
        return new PostgresOptions(
                settings.postgres().schema().orElse(null), settings.postgres().outbox());
    }

    /** The pool would refuse it too, and quote its password. */
    private void checkUrl(String name) {
        if (settings.postgres()
                .url()
                .flatMap(PostgresUrl::toJdbc)
                .filter(new Driver()::acceptsURL)
                .isEmpty()) {
            throw new ConfigurationException(name + " must be " + PostgresUrl.FORM);
        }
    }
}
