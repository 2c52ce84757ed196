package dev.sluice.blackbox.harness;

import dev.sluice.testkit.Host;
import dev.sluice.testkit.Postgres;
import dev.sluice.testkit.Store;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How to start the service. Services started from one set-up on PostgreSQL are replicas: they share a database. */
public final class Setup {

    private final Map<String, String> settings = new LinkedHashMap<>();
    private final Map<String, String> environment = new LinkedHashMap<>();
    private final List<String> runtimeOptions = new ArrayList<>();
    private List<String> launcher = List.of();
    private List<String> arguments = List.of();
    private boolean jarsOpen;

    Setup(Store store) {
        // SQLite is left unsaid, so that the suite also shows it to be the default.
        if (store != Store.SQLITE) {
            with("sluice.store", store.name().toLowerCase(Locale.ROOT));
        }
        if (store == Store.POSTGRES) {
            with("sluice.postgres.url", Postgres.newDatabase());
        }
    }

    /** A setting, passed as a system property. With {@code sluice.token}, the service's calls send that token. */
    public Setup with(String setting, Object value) {
        settings.put(setting, value.toString());
        return this;
    }

    public Setup env(String name, String value) {
        environment.put(name, value);
        return this;
    }

    /** The most heap, such as {@code 128m}. */
    public Setup heap(String size) {
        runtimeOptions.add("-Xmx" + size);
        return this;
    }

    /** A program that sets something up and then execs the service, such as {@code prlimit}. */
    public Setup through(String... command) {
        launcher = List.of(command);
        return this;
    }

    /** Runs the jar from a plain class path. Quarkus's own loader reopens jars, and hangs if it has no descriptor. */
    public Setup withJarsKeptOpen() {
        jarsOpen = true;
        return this;
    }

    public Setup arguments(String... values) {
        arguments = List.of(values);
        return this;
    }

    /** Starts the service and waits until it is ready. */
    public Service start() {
        Service service = launch();
        try {
            return service.awaitReady();
        } catch (RuntimeException | AssertionError e) {
            service.close();
            throw e;
        }
    }

    /** Starts the service and does not wait. */
    public Service launch() {
        String port = settings.get("quarkus.http.port");
        int chosen = port != null && port.matches("\\d+") ? Integer.parseInt(port) : Host.freePort();
        String token = settings.getOrDefault("sluice.token", environment.get("SLUICE_TOKEN"));
        var process = new ProcessBuilder(command(chosen));
        process.environment().keySet().removeIf(name -> name.startsWith("SLUICE_") || name.startsWith("QUARKUS_"));
        process.environment().putAll(environment);
        return new Service(process, chosen, token == null ? Map.of() : Map.of("Authorization", "Bearer " + token));
    }

    /** Runs a service that is expected to end by itself, as after a wrong setting or {@code --help}. */
    public Exit runToExit() {
        try (Service service = launch()) {
            return new Exit(service.awaitExit(), service.log());
        }
    }

    public record Exit(int code, String log) {}

    private List<String> command(int port) {
        String program = Path.of(Objects.requireNonNull(
                        System.getProperty("service.under.test"), "service.under.test is set by ./mvnw verify"))
                .toAbsolutePath()
                .toString();
        boolean jar = program.endsWith(".jar");
        var command = new ArrayList<>(launcher);
        if (jar) {
            command.addAll(Jvm.forJar(program));
        } else {
            command.add(program);
        }
        command.addAll(runtimeOptions);
        var all = new LinkedHashMap<>(settings);
        all.putIfAbsent("quarkus.http.port", Integer.toString(port));
        all.forEach((name, value) -> command.add("-D" + name + "=" + value));
        if (jar) {
            command.addAll(jarsOpen ? fromClassPath(Path.of(program)) : List.of("-jar", program));
        }
        command.addAll(arguments);
        return command;
    }

    private static List<String> fromClassPath(Path jar) {
        String classPath = Stream.of(
                        "quarkus/transformed-bytecode.jar",
                        "quarkus/generated-bytecode.jar",
                        "app/*",
                        "lib/boot/*",
                        "lib/main/*")
                .map(part -> jar.resolveSibling(part).toString())
                .collect(Collectors.joining(":"));
        return List.of(
                "-Xshare:off",
                "-Djava.util.logging.manager=org.jboss.logmanager.LogManager",
                "-cp",
                classPath,
                "dev.sluice.Main");
    }
}
