package dev.sluice.blackbox.harness;

import static dev.sluice.testkit.Host.unchecked;
import static dev.sluice.testkit.Waits.PATIENCE;
import static dev.sluice.testkit.Waits.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testkit.Host;
import dev.sluice.testkit.Store;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * The packaged service, jar or binary, as a real process in a folder of its own. Its log is kept in {@code
 * target/blackbox-logs}.
 *
 * <pre>{@code
 * try (Service service = Service.on(Store.SQLITE).with("sluice.lease", "2s").start()) {
 *     service.awaitState(service.submit(httpJob(target.url("/hook"))), "succeeded");
 * }
 * }</pre>
 *
 * To share one, start it in {@code @BeforeAll} and keep it in an {@code @AutoClose static} field.
 */
public final class Service extends Client implements AutoCloseable {

    public enum Signal {
        TERM,
        KILL,
        STOP,
        CONT
    }

    private final Path folder = Host.newFolder("sluice-");
    private final Path log = Path.of("target", "blackbox-logs", folder.getFileName() + ".log");
    private final Thread cleanUpAtExit = new Thread(this::cleanUp);
    private final ProcessBuilder builder;
    private volatile Process process;

    Service(ProcessBuilder builder, int port, Map<String, String> headers) {
        super(port, headers);
        unchecked(() -> Files.createDirectories(log.getParent()));
        this.builder = builder.directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
        process = unchecked(builder::start);
        Runtime.getRuntime().addShutdownHook(cleanUpAtExit);
    }

    public static Setup on(Store store) {
        return new Setup(store);
    }

    /** The working folder. Unless a setting says otherwise, the data is in {@code data} below it. */
    public Path folder() {
        return folder;
    }

    public long pid() {
        return process.pid();
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    public boolean isReady() {
        try {
            return get("/q/health/ready").status() == 200;
        } catch (UncheckedIOException notListening) {
            return false;
        }
    }

    public Service awaitReady() {
        eventually().alias("readiness; see " + log).until(() -> !isAlive() || isReady());
        assertThat(isAlive())
                .withFailMessage(() -> "The service ended:\n" + log())
                .isTrue();
        return this;
    }

    /** All that it has printed, over every restart. */
    public String log() {
        return new String(unchecked(() -> Files.readAllBytes(log)), UTF_8);
    }

    public void signal(Signal signal) {
        Host.run(List.of("sh", "-c", "kill -s " + signal + " " + pid()));
    }

    /** Waits for the process to end, and gives its exit code. */
    public int awaitExit() {
        assertThat(unchecked(() -> process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)))
                .withFailMessage(() -> "The service did not end:\n" + log())
                .isTrue();
        return process.exitValue();
    }

    /** Sends SIGTERM, and gives the exit code. */
    public int stop() {
        signal(Signal.TERM);
        return awaitExit();
    }

    /** Sends SIGKILL, and waits for the process to end. */
    public void kill() {
        process.destroyForcibly();
        awaitExit();
    }

    /** Starts again on the same port and data, and waits until it is ready. A running service is stopped first. */
    public Service restart() {
        return relaunch().awaitReady();
    }

    /** As {@link #restart}, and does not wait. */
    public Service relaunch() {
        if (isAlive()) {
            stop();
        }
        process = unchecked(builder::start);
        return this;
    }

    @Override
    public void close() {
        Runtime.getRuntime().removeShutdownHook(cleanUpAtExit);
        cleanUp();
    }

    private void cleanUp() {
        List<ProcessHandle> children = isAlive() ? process.descendants().toList() : List.of();
        kill();
        children.forEach(ProcessHandle::destroyForcibly);
        Host.delete(folder);
    }
}
