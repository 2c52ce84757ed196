package dev.sluice.store;

import static dev.sluice.testkit.Host.unchecked;

import dev.sluice.store.memory.MemoryStore;
import dev.sluice.store.sql.PostgresOptions;
import dev.sluice.store.sql.SqlStore;
import dev.sluice.testkit.Host;
import dev.sluice.testkit.Postgres;
import dev.sluice.testkit.Store;
import io.agroal.api.AgroalDataSource;
import io.agroal.api.AgroalPoolInterceptor;
import io.agroal.api.configuration.AgroalConnectionPoolConfiguration.ConnectionValidator;
import io.agroal.api.configuration.supplier.AgroalDataSourceConfigurationSupplier;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.Clock;
import java.util.List;
import java.util.function.Consumer;
import org.postgresql.Driver;
import org.sqlite.JDBC;

/** A real store, with the pool and the folder that are given up with it. */
public record OpenStore(JobStore store, Runnable release) implements AutoCloseable {
    public static OpenStore empty(Store kind) {
        return switch (kind) {
            case MEMORY -> new OpenStore(new MemoryStore(Long.MAX_VALUE, Clock.systemUTC()), () -> {});
            case SQLITE -> {
                Path folder = Host.newFolder("sluice-store-");
                OpenStore open = sqlite(folder, connection -> {});
                yield new OpenStore(open.store(), () -> {
                    open.release().run();
                    Host.delete(folder);
                });
            }
            case POSTGRES -> postgres(Postgres.newDatabase());
        };
    }

    public static OpenStore sqlite(Path folder, Consumer<Connection> onConnect) {
        // No test cuts the power, so SQLite need not wait for the disk.
        AgroalDataSource pool =
                pool("jdbc:sqlite:" + folder.resolve("sluice.db") + "?journal_mode=WAL&synchronous=OFF");
        pool.setPoolInterceptors(List.of(new AgroalPoolInterceptor() {
            @Override
            public void onConnectionCreate(Connection connection) {
                onConnect.accept(connection);
            }
        }));
        return new OpenStore(SqlStore.sqlite(folder, pool, Clock.systemUTC()), pool::close);
    }

    public static OpenStore postgres(String url) {
        AgroalDataSource pool = pool(url);
        return new OpenStore(
                SqlStore.postgres(pool, new PostgresOptions("the database", null, false, false, () -> {})),
                pool::close);
    }

    @Override
    public void close() {
        store.close();
        release.run();
    }

    /** It names the driver, since one that a Quarkus test has found first belongs to that test's class loader. */
    private static AgroalDataSource pool(String url) {
        Class<?> driver = url.startsWith("jdbc:sqlite:") ? JDBC.class : Driver.class;
        return unchecked(() -> AgroalDataSource.from(new AgroalDataSourceConfigurationSupplier()
                .connectionPoolConfiguration(pool -> pool.maxSize(8)
                        .connectionValidator(ConnectionValidator.defaultValidator())
                        .validateOnBorrow(true)
                        .connectionFactoryConfiguration(
                                factory -> factory.jdbcUrl(url).connectionProviderClass(driver)))));
    }
}
