package dev.sluice.blackbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.blackbox.harness.Certificates;
import dev.sluice.blackbox.harness.Service;
import dev.sluice.blackbox.harness.Setup;
import dev.sluice.store.sql.PostgresDriver;
import dev.sluice.testkit.Postgres;
import dev.sluice.testkit.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Properties;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A server whose certificate is signed by the authority {@code right}, for another name than its own. */
class PostgresTlsIT {
    @TempDir
    static Path folder;

    @AutoClose
    static Postgres server;

    @BeforeAll
    static void start() throws IOException {
        server = Postgres.own();
        Certificates right = new Certificates(folder);
        right.sign("server", "dns:elsewhere.invalid");
        right.selfSign("wrong", "dns:elsewhere.invalid");
        server.requireTls(right.pem("server"));
        Files.copy(right.authority(), folder.resolve("right"));
        Files.writeString(folder.resolve("wrong"), right.pem("wrong").replaceFirst("(?s)-----BEGIN PRIVATE.*", ""));
    }

    @ParameterizedTest
    @CsvSource({
        "require, right, sluice, encrypted",
        "require, wrong, plain, refused",
        "require, missing, sluice, encrypted",
        "require, system, sluice, refused",
        "prefer, right, plain, encrypted",
        "prefer, wrong, plain, plain",
        "prefer, wrong, sluice, refused",
        "allow, right, plain, plain",
        "allow, right, sluice, encrypted",
        "allow, wrong, sluice, refused",
        "disable, wrong, plain, plain",
        "verify-ca, right, sluice, encrypted",
        "verify-ca, missing, sluice, refused",
        "verify-full, right, sluice, refused"
    })
    void eachModeTrustsWhatLibpqWould(String mode, String authority, String user, String expected) {
        String url = server.url("postgres") + "&user=" + user + "&sslmode=" + mode + "&sslrootcert="
                + (authority.equals("system") ? authority : folder.resolve(authority));

        assertThat(connect(url)).isEqualTo(expected);
    }

    @Test
    void serviceAndCopyRefuseAnUnrelatedAuthority(@TempDir Path data) throws IOException {
        String url = "postgres://sluice@" + server.address() + "/postgres?sslmode=require&sslrootcert=" + folder;
        Files.copy(Path.of("src/test/releases/2/sqlite.db"), data.resolve("sluice.db"));
        Setup copy = Service.on(Store.SQLITE).with("sluice.data-dir", data).arguments("copy", "--to", url + "/wrong");
        Setup start = Service.on(Store.SQLITE);

        assertThat(copy.runToExit().log()).contains("cannot copy", "SSL error").hasLineCount(1);
        assertThat(start.env("SLUICE_POSTGRES_URL", url + "/wrong").runToExit().log())
                .contains("cannot start", "SSL error")
                .hasLineCount(1);
        start.env("SLUICE_POSTGRES_URL", url + "/right").start().close();
    }

    private static String connect(String url) {
        try (var connection = new PostgresDriver().connect(url, new Properties());
                var statement = connection.createStatement();
                var rows = statement.executeQuery("SELECT 1 FROM pg_stat_ssl WHERE pid = pg_backend_pid() AND ssl")) {
            return rows.next() ? "encrypted" : "plain";
        } catch (SQLException refused) {
            return "refused";
        }
    }
}
