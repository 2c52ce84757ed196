package dev.sluice.queue;

import dev.sluice.settings.Settings;
import dev.sluice.store.JobStore;
import dev.sluice.store.memory.MemoryStore;
import dev.sluice.store.sql.SqlStore;
import io.agroal.api.AgroalDataSource;
import io.quarkus.agroal.DataSource;
import io.quarkus.flyway.FlywayDataSource;
import io.quarkus.runtime.configuration.ConfigurationException;
import io.quarkus.runtime.configuration.MemorySize;
import jakarta.enterprise.inject.Instance;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.time.Clock;
import org.flywaydb.core.Flyway;

/** Opens the store that {@code sluice.store} names. A pool connects only when it is used, so the others cost nothing. */
@Singleton
class StoreBeans {

    @Produces
    @Singleton
    JobStore store(
            Settings settings,
            @DataSource("sqlite") Instance<AgroalDataSource> sqlite,
            @FlywayDataSource("sqlite") Instance<Flyway> sqliteMigrations,
            @DataSource("postgres") Instance<AgroalDataSource> postgres,
            @FlywayDataSource("postgres") Instance<Flyway> postgresMigrations) {
        return switch (settings.store()) {
            case MEMORY -> new MemoryStore(maxBytes(settings.memory()), Clock.systemUTC());
            case SQLITE -> SqlStore.sqlite(settings.dataDir(), sqlite.get(), sqliteMigrations.get());
            case POSTGRES -> {
                checkUrl(settings.postgres());
                yield SqlStore.postgres(postgres.get(), postgresMigrations.get());
            }
        };
    }

    private static long maxBytes(Settings.Memory memory) {
        return memory.maxBytes()
                .map(MemorySize::asLongValue)
                .orElse(Runtime.getRuntime().maxMemory() / 4);
    }

    private static void checkUrl(Settings.Postgres postgres) {
        if (!postgres.url().orElse("").startsWith("jdbc:postgresql:")) {
            throw new ConfigurationException("sluice.store=postgres needs sluice.postgres.url, a JDBC URL such as"
                    + " jdbc:postgresql://localhost:5432/sluice");
        }
    }
}
