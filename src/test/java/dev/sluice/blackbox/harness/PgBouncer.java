package dev.sluice.blackbox.harness;

import static dev.sluice.testkit.Host.unchecked;

import dev.sluice.testkit.Host;
import dev.sluice.testkit.Postgres;
import dev.sluice.testkit.Programs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A real PgBouncer in transaction mode before the {@link Postgres} cluster. Its server connections take turns. */
public final class PgBouncer implements AutoCloseable {
    private static final String CONFIGURATION = """
            [databases]
            * = host=127.0.0.1 port=%d user=sluice
            [pgbouncer]
            listen_addr = 127.0.0.1
            listen_port = %d
            unix_socket_dir =
            auth_type = any
            pool_mode = transaction
            default_pool_size = 4
            server_round_robin = 1
            """;

    private final Path program = Programs.need("pgbouncer", "apt-get install pgbouncer");
    private final Path folder = Host.newFolder("sluice-pgbouncer-");
    private final int port = Host.freePort();
    private final Background process;

    public PgBouncer() {
        // It refuses to run as root.
        String configuration =
                CONFIGURATION.formatted(Postgres.port(), port) + (Postgres.ROOT ? "user = nobody\n" : "");
        Path file = unchecked(() -> Files.writeString(folder.resolve("pgbouncer.ini"), configuration));
        process = new Background(List.of(program.toString(), file.toString()), Map.of());
        process.awaitOutput("process up");
    }

    /** The same database, reached through the pooler. */
    public String url(String jdbcUrl) {
        return jdbcUrl.replace(":" + Postgres.port() + "/", ":" + port + "/");
    }

    @Override
    public void close() {
        process.close();
        Host.delete(folder);
    }
}
