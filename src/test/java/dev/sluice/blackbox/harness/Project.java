package dev.sluice.blackbox.harness;

import static dev.sluice.testkit.Host.unchecked;
import static dev.sluice.testkit.Waits.eventually;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testkit.Host;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/** A copy of an example application outside the checkout, which is built against the jars of this build. */
public final class Project implements AutoCloseable {
    private static final Map<String, String> MODULES = Map.of(
            "sluice-parent", ".",
            "sluice-client", "src/clients/java",
            "sluice-core", "src/core",
            "sluice-embedded", "src/embedded",
            "sluice-quarkus", "src/quarkus/runtime",
            "sluice-quarkus-deployment", "src/quarkus/deployment",
            "sluice-spring-boot-starter", "src/spring");

    private final Path folder = Host.newFolder("sluice-application-");

    /** It comes before the user's own, which is left as it is and may hold older jars of Sluice's. */
    private final Path repository = Path.of("target", "repository-" + Integer.getInteger("test.fork", 0))
            .toAbsolutePath();

    public Project(String example) {
        Host.run(List.of(
                "sh", "-c", "cd \"$0\" && cp -R pom.xml src \"$1\"", "src/examples/" + example, folder.toString()));
        MODULES.forEach(this::install);
    }

    public Path file(String name) {
        return folder.resolve(name);
    }

    public Project edit(String name, String from, String to) {
        String text = unchecked(() -> Files.readString(file(name)));
        assertThat(text).contains(from);
        unchecked(() -> Files.writeString(file(name), text.replace(from, to)));
        return this;
    }

    /** Adds files of {@code src/test/applications}: sources, resources, or dependencies for the pom. */
    public Project add(String... names) {
        for (String name : names) {
            Path given = Path.of("src/test/applications", name);
            if (name.endsWith(".xml")) {
                edit(
                        "pom.xml",
                        "\n  </dependencies>",
                        unchecked(() -> Files.readString(given)) + "\n  </dependencies>");
            } else {
                copy(
                        given,
                        file(name.endsWith(".java") ? "src/main/java/gallery" : "src/main/resources")
                                .resolve(given.getFileName()));
            }
        }
        return this;
    }

    public Project build(String... arguments) {
        Host.run(maven(arguments));
        return this;
    }

    public List<String> maven(String... arguments) {
        List<String> command = new ArrayList<>(List.of(
                Path.of("mvnw").toAbsolutePath().toString(),
                "-B",
                "-f",
                folder.toString(),
                "-Dmaven.repo.local=" + repository,
                "-Dmaven.repo.local.tail=" + System.getProperty("user.repository"),
                "-Dquarkus.analytics.disabled=true"));
        command.addAll(List.of(arguments));
        return command;
    }

    /** The command that runs a jar of the build, with these settings. */
    public List<String> java(String jar, List<String> settings) {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        return Stream.of(
                        List.of(java, "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"),
                        settings.stream().map(setting -> "-D" + setting).toList(),
                        List.of("-jar", file(jar).toString()))
                .flatMap(List::stream)
                .toList();
    }

    /** Starts the command that is given for a port, in a new folder, and does not wait. */
    public static Service launch(IntFunction<List<String>> command) {
        int port = Host.freePort();
        var process = new ProcessBuilder(command.apply(port));
        process.environment().keySet().removeIf(name -> name.startsWith("SLUICE_"));
        return new Service(process, port, Map.of());
    }

    /** An example has no probe, so any answer will do. */
    public static Service awaitListening(Service application) {
        eventually()
                .ignoreException(UncheckedIOException.class)
                .until(() -> !application.isAlive() || application.get("/none").status() == 404);
        assertThat(application.isAlive()).withFailMessage(application::log).isTrue();
        return application;
    }

    @Override
    public void close() {
        Host.delete(folder);
    }

    private void install(String artifact, String module) {
        String name = artifact + "-1.0.0";
        Path place = repository.resolve("dev/sluice/" + artifact + "/1.0.0");
        copy(Path.of(module, "pom.xml"), place.resolve(name + ".pom"));
        if (!module.equals(".")) {
            copy(Path.of(module, "target", name + ".jar"), place.resolve(name + ".jar"));
        }
    }

    private static void copy(Path from, Path to) {
        unchecked(() ->
                Files.copy(from, Files.createDirectories(to.getParent()).resolve(to.getFileName()), REPLACE_EXISTING));
    }
}
