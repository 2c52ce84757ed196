package dev.sluice.blackbox.harness;

import static dev.sluice.testkit.Host.unchecked;
import static dev.sluice.testkit.Waits.eventually;
import static java.util.stream.Collectors.joining;

import dev.sluice.testkit.Host;
import dev.sluice.testkit.Programs;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A real HAProxy in front of some replicas. By its defaults, a request goes on after its caller has hung up. */
public final class HaProxy extends Client implements AutoCloseable {
    private static final String CONFIGURATION = """
            global
              maxconn 100
            listen sluice
              mode http
              bind 127.0.0.1:%d
              timeout connect 5s
              timeout client 50s
              timeout server 50s
            %s""";

    private final Path program = Programs.need("haproxy", "apt-get install haproxy");
    private final Path folder = Host.newFolder("sluice-haproxy-");
    private final Background process;

    public HaProxy(List<? extends Client> replicas) {
        super(Host.freePort(), Map.of());
        String servers = replicas.stream()
                .distinct()
                .map(replica -> "  server replica%1$d 127.0.0.1:%1$d\n".formatted(replica.port()))
                .collect(joining());
        Path file = unchecked(
                () -> Files.writeString(folder.resolve("haproxy.cfg"), CONFIGURATION.formatted(port(), servers)));
        process = new Background(List.of(program.toString(), "-f", file.toString()), Map.of());
        eventually()
                .ignoreException(UncheckedIOException.class)
                .until(() -> get("/q/health/ready").status() == 200);
    }

    @Override
    public void close() {
        process.close();
        Host.delete(folder);
    }
}
