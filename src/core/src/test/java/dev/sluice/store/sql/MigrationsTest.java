package dev.sluice.store.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.job.SetupException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Clock;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.sqlite.SQLiteDataSource;

class MigrationsTest {
    @Test
    void upgradeOfSqliteThatFailsInItsLastStepLeavesTheOldFormat(@TempDir Path folder) throws SQLException {
        SQLiteDataSource database = new SQLiteDataSource();
        database.setUrl("jdbc:sqlite:" + folder.resolve("sluice.db"));
        Flyway older = Migrations.of("sqlite", database).target("2").load();
        older.migrate();
        try (Connection connection = database.getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute("CREATE TABLE old_counts (in_the_way TEXT)");
        }

        assertThatThrownBy(() -> SqlStore.sqlite(folder, database, Clock.systemUTC()))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("old_counts");

        assertThat(older.info().current().getVersion()).hasToString("2");
    }
}
