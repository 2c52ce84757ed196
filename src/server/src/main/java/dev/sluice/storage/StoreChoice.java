package dev.sluice.storage;

import dev.sluice.settings.SluiceSettings;
import dev.sluice.settings.SluiceSettings.StoreKind;
import dev.sluice.store.JobStore;
import dev.sluice.store.memory.MemoryStore;
import dev.sluice.store.sql.CopyMark;
import dev.sluice.store.sql.PostgresOptions;
import dev.sluice.store.sql.SqlStore;
import dev.sluice.store.sql.StoreCopy;
import io.agroal.api.AgroalDataSource;
import io.quarkus.agroal.DataSource;
import io.quarkus.runtime.configuration.ConfigurationException;
import io.quarkus.runtime.configuration.MemorySize;
import io.smallrye.config.SmallRyeConfig;
import jakarta.enterprise.inject.Instance;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.Map;
import org.jboss.logging.Logger;
import org.postgresql.Driver;

/** Opens the store that the settings choose. The pool connects only when it is used. */
@Singleton
public class StoreChoice {
    private static final Logger LOG = Logger.getLogger(StoreChoice.class);

    private final SluiceSettings settings;
    private final StoreKind kind;
    private final boolean named;

    private final Instance<AgroalDataSource> postgres;

    StoreChoice(
            SluiceSettings settings,
            SmallRyeConfig config,
            @DataSource("sluice-postgres") Instance<AgroalDataSource> postgres) {
        this.settings = settings;

        this.postgres = postgres;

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
        return new StoreCopy(settings.dataDir()).to(postgres.get(), postgresOptions());
    }

    JobStore open() {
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
            case SQLITE -> SqlStore.sqlite(settings.dataDir(), Clock.systemUTC());
            case POSTGRES -> {
                checkUrl("sluice.postgres.url");
                yield SqlStore.postgres(postgres.get(), postgresOptions());
            }
        };
    }

    private static long maxBytes(SluiceSettings.Memory memory) {
        return memory.maxBytes()
                .map(MemorySize::asLongValue)
                .orElse(Runtime.getRuntime().maxMemory() / 4);
    }

    private PostgresOptions postgresOptions() {
        return new PostgresOptions(
                "the database at sluice.postgres.url",
                settings.postgres().schema().orElse(null),
                settings.postgres().outbox(),
                false,
                () -> postgres.get().flush(AgroalDataSource.FlushMode.IDLE));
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
