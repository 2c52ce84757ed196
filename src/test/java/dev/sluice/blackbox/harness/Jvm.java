package dev.sluice.blackbox.harness;

import dev.sluice.testkit.Host;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** How the jar is run. The suite starts it a hundred times, and loading classes is most of each start. */
final class Jvm {
    private static final List<String> QUICK_TO_START = List.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC");

    /** Guarded by the class. */
    private static Path classes;

    private Jvm() {}

    /** The command up to the jar's own options. */
    static synchronized List<String> forJar(String jar) {
        if (classes == null) {
            classes = archiveClasses(jar);
        }
        return with("-XX:SharedArchiveFile=" + classes);
    }

    private static Path archiveClasses(String jar) {
        Path folder = Host.newFolder("sluice-classes-");
        Runtime.getRuntime().addShutdownHook(new Thread(() -> Host.delete(folder)));
        Path archive = folder.resolve("classes.jsa");
        int port = Host.freePort();
        List<String> command = with("-XX:ArchiveClassesAtExit=" + archive, "-Dquarkus.http.port=" + port, "-jar", jar);
        try (Service service = new Service(new ProcessBuilder(command), port, Map.of())) {
            service.awaitReady().letPass(Duration.ZERO);
            service.stop();
        }
        return archive;
    }

    private static List<String> with(String... options) {
        return Stream.concat(QUICK_TO_START.stream(), Stream.of(options)).toList();
    }
}
