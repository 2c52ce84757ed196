package dev.sluice.store.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.job.SetupException;
import dev.sluice.testkit.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.time.Clock;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MigrationsTest {
    @Test
    void upgradeOfSqliteThatFailsInALaterStepLeavesTheOldFormat(@TempDir Path folder) throws Exception {
        String database = released(folder);
        Sql.once(database, "CREATE TABLE old_counts (in_the_way TEXT)");

        assertThatThrownBy(() -> SqlStore.sqlite(folder, Clock.systemUTC()))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("old_counts");

        try (Connection connection = DriverManager.getConnection(database);
                Statement statement = connection.createStatement()) {
            assertThat(statement
                            .executeQuery("SELECT max(version) FROM flyway_schema_history")
                            .getString(1))
                    .isEqualTo("2");
        }
    }

    @Test
    void scriptThatWasEditedIsNoticed(@TempDir Path folder) throws Exception {
        Sql.once(released(folder), "UPDATE flyway_schema_history SET checksum = 7 WHERE version = '2'");

        assertThatThrownBy(() -> SqlStore.sqlite(folder, Clock.systemUTC())).hasMessageContaining("another V2__");
    }

    @Test
    void databaseOfSomeoneElsesIsLeftAlone(@TempDir Path folder) {
        Sql.once("jdbc:sqlite:" + folder.resolve("sluice.db"), "CREATE TABLE orders (id INT)");

        assertThatThrownBy(() -> SqlStore.sqlite(folder, Clock.systemUTC())).hasMessageContaining("not Sluice's");
    }

    private static String released(Path folder) throws IOException {
        return "jdbc:sqlite:" + Files.copy(Path.of("../test/releases/2/sqlite.db"), folder.resolve("sluice.db"));
    }
}
