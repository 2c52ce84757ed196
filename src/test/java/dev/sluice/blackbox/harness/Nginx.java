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

/** A real nginx in front of some replicas, which take its requests in turn. */
public final class Nginx extends Client implements AutoCloseable {
    private static final String CONFIGURATION = """
            daemon off;
            master_process off;
            pid nginx.pid;
            error_log stderr;
            events {}
            http {
              access_log off;
              client_body_temp_path tmp; proxy_temp_path tmp;
              fastcgi_temp_path tmp; uwsgi_temp_path tmp; scgi_temp_path tmp;
              upstream sluice { %s }
              server { listen 127.0.0.1:%d; location / { return 404; } %s }
            }
            """;

    private final Path folder = Host.newFolder("sluice-nginx-");
    private final Process process;

    /**
     * Starts it in front of these replicas.
     *
     * @param location a {@code location} block, which knows the replicas as {@code sluice}
     */
    public Nginx(List<? extends Client> replicas, String location) {
        super(Host.freePort(), Map.of());
        Path program = Programs.need("nginx", "apt-get install nginx-light");
        String servers = replicas.stream()
                .map(replica -> "server 127.0.0.1:" + replica.port() + ";")
                .collect(joining(" "));
        unchecked(() ->
                Files.writeString(folder.resolve("nginx.conf"), CONFIGURATION.formatted(servers, port(), location)));
        process = unchecked(() -> new ProcessBuilder(program.toString(), "-p", folder + "/", "-c", "nginx.conf")
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start());
        eventually().ignoreException(UncheckedIOException.class).until(() -> get("/").status() == 404);
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
        Host.delete(folder);
    }
}
