package dev.sluice.blackbox.harness;

import static dev.sluice.blackbox.harness.Host.unchecked;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A throwaway PostgreSQL cluster, one for each test JVM, started when first needed. Where PostgreSQL is not installed
 * the calling test is skipped, or fails if {@code CI=true}; so call it from a test or {@code @BeforeAll}, not from a
 * static initialiser.
 */
public final class Postgres {

    private static final boolean ROOT = System.getProperty("user.name").equals("root");

    // Both guarded by the class.
    private static Postgres cluster;
    private static int databases;

    private final Path programs;
    private final Path folder = Host.newFolder("sluice-postgres-");
    private final int port = Host.freePort();

    private Postgres(Path programs) {
        this.programs = programs;
        if (ROOT) {
            Host.run(List.of("chown", "nobody", folder.toString()));
        }
        run("initdb", "--username=sluice", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync");
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            run("pg_ctl", "stop", "--mode=immediate");
            Host.delete(folder);
        }));
        control("start");
    }

    /** The JDBC URL, user included, of a new empty database. */
    public static synchronized String newDatabase() {
        String maintenance = cluster().url("postgres");
        databases++;
        String name = "test" + databases;
        return unchecked(() -> {
            try (var connection = DriverManager.getConnection(maintenance);
                    var statement = connection.createStatement()) {
                statement.execute("CREATE DATABASE " + name);
                return cluster().url(name);
            }
        });
    }

    /** Restarts the server, which ends every connection to every database. */
    public static synchronized void restart() {
        cluster().control("restart");
    }

    static synchronized int port() {
        return cluster().port;
    }

    private static Postgres cluster() {
        if (cluster == null) {
            cluster = new Postgres(findPrograms().orElseGet(Postgres::skip));
        }
        return cluster;
    }

    private static Path skip() {
        return Programs.skip("PostgreSQL is not installed (apt-get install postgresql)");
    }

    private static Optional<Path> findPrograms() {
        File[] versions = new File("/usr/lib/postgresql").listFiles();
        Stream<Path> debian = Arrays.stream(versions == null ? new File[0] : versions)
                .sorted(Comparator.reverseOrder())
                .map(version -> version.toPath().resolve("bin"));
        Stream<Path> path =
                Arrays.stream(System.getenv("PATH").split(File.pathSeparator)).map(Path::of);
        return Stream.concat(path, debian)
                .filter(bin -> Files.isExecutable(bin.resolve("initdb")))
                .findFirst();
    }

    private String url(String database) {
        return "jdbc:postgresql://127.0.0.1:" + port + "/" + database + "?user=sluice";
    }

    private void control(String action) {
        // No test cuts the power, so the server need not wait for the disk.
        String options = "-p " + port
                + " -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c fsync=off -c max_connections=300";
        run("pg_ctl", action, "--wait", "--mode=fast", "--log=" + folder.resolve("log"), "--options=" + options);
    }

    private void run(String program, String... arguments) {
        var command = new ArrayList<String>();
        if (ROOT) {
            // PostgreSQL refuses to run as root.
            command.addAll(List.of("setpriv", "--reuid=nobody", "--regid=65534", "--clear-groups"));
        }
        command.add(programs.resolve(program).toString());
        command.addAll(List.of(arguments));
        command.add("--pgdata=" + folder.resolve("data"));
        Host.run(command);
    }
}
