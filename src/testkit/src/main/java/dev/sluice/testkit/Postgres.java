package dev.sluice.testkit;

import static dev.sluice.testkit.Host.unchecked;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.sql.DriverManager;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A throwaway PostgreSQL cluster, one for each test JVM, started when first needed. Where PostgreSQL is not installed
 * the calling test is skipped, or fails if {@code CI=true}; so call it from a test or {@code @BeforeAll}, not from a
 * static initialiser.
 */
public final class Postgres implements AutoCloseable {

    public static final boolean ROOT = System.getProperty("user.name").equals("root");

    /** Only the user {@code sluice} needs no password. */
    private static final String ACCESS = """
            host all,replication sluice 127.0.0.1/32 trust
            host all all 127.0.0.1/32 scram-sha-256
            """;

    // Both guarded by the class.
    private static Postgres cluster;
    private static int databases;

    private final Path programs;
    private final Map<String, String> environment;
    private final Path folder = Host.newFolder("sluice-postgres-");
    private final int port = Host.freePort();

    private final Thread cleanUpAtExit = new Thread(this::cleanUp);

    /** @param primary null unless it is a standby */
    private Postgres(Path programs, Postgres primary, Map<String, String> environment) {
        this.environment = environment;
        this.programs = programs;
        if (ROOT) {
            Host.run(List.of("chown", "nobody", folder.toString()));
        }
        if (primary == null) {
            run("initdb", "--username=sluice", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync");
            unchecked(() -> Files.writeString(folder.resolve("data/pg_hba.conf"), ACCESS));
        } else {
            run(
                    "pg_basebackup",
                    "--dbname=postgres://sluice@" + primary.address(),
                    "--write-recovery-conf",
                    "--checkpoint=fast",
                    "--no-sync");
        }
        Runtime.getRuntime().addShutdownHook(cleanUpAtExit);
        control("start");
    }

    /** A cluster for one test, which may stop it. */
    public static Postgres own() {
        return own(Map.of());
    }

    public static Postgres own(Map<String, String> environment) {
        return new Postgres(findPrograms().orElseGet(Postgres::skip), null, environment);
    }

    public Postgres standby() {
        return new Postgres(programs, this, environment);
    }

    /** Turns TLS on, with a key and its certificate in PEM, and lets only the user {@code plain} go without. */
    public void requireTls(String pem) {
        Path file = folder.resolve("data/server.pem");
        unchecked(() ->
                Files.setPosixFilePermissions(Files.writeString(file, pem), Set.of(PosixFilePermission.OWNER_READ)));
        unchecked(() -> Files.setOwner(file, Files.getOwner(file.getParent())));
        unchecked(() -> Files.writeString(
                folder.resolve("data/pg_hba.conf"),
                "hostssl all all 127.0.0.1/32 trust\nhost all plain 127.0.0.1/32 trust"));
        unchecked(() -> Files.writeString(
                folder.resolve("data/postgresql.auto.conf"),
                "ssl=on\nssl_cert_file='server.pem'\nssl_key_file='server.pem'"));
        control("restart");
        Sql.once(url("postgres"), "CREATE ROLE plain LOGIN");
    }

    public void promote() {
        run("pg_ctl", "promote", "--wait");
    }

    public void stop() {
        if (Files.exists(folder.resolve("data/postmaster.pid"))) {
            run("pg_ctl", "stop", "--mode=immediate");
        }
    }

    public String address() {
        return "127.0.0.1:" + port;
    }

    @Override
    public void close() {
        Runtime.getRuntime().removeShutdownHook(cleanUpAtExit);
        cleanUp();
    }

    private void cleanUp() {
        stop();
        Host.delete(folder);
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

    public static synchronized int port() {
        return cluster().port;
    }

    private static Postgres cluster() {
        if (cluster == null) {
            cluster = own();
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
                .findFirst()
                .map(bin -> unchecked(() -> bin.resolve("initdb").toRealPath().getParent()));
    }

    public String url(String database) {
        return "jdbc:postgresql://" + address() + "/" + database + "?user=sluice";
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
        command.add("env");
        environment.forEach((name, value) -> command.add(name + "=" + value));
        command.add(programs.resolve(program).toString());
        command.addAll(List.of(arguments));
        command.add("--pgdata=" + folder.resolve("data"));
        Host.run(command);
    }
}
