package dev.sluice.blackbox.harness;

import static dev.sluice.blackbox.harness.Host.unchecked;
import static dev.sluice.blackbox.harness.Waits.PATIENCE;
import static dev.sluice.blackbox.harness.Waits.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.blackbox.harness.Service.Signal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** A program that runs beside a test, such as a worker. Closing it kills it. */
public final class Background implements AutoCloseable {

    private final Path log = unchecked(() -> Files.createTempFile("sluice-program-", ".log"));
    private final Process process;

    public Background(List<String> command, Map<String, String> environment) {
        var builder = new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
        builder.environment().remove("SLUICE_TOKEN");
        builder.environment().putAll(environment);
        process = unchecked(builder::start);
    }

    public String output() {
        return new String(unchecked(() -> Files.readAllBytes(log)), UTF_8);
    }

    /** Fails at once if the program ends without printing it. */
    public void awaitOutput(String text) {
        eventually().alias("the output " + text).until(() -> !process.isAlive() || output().contains(text));
        assertThat(output()).contains(text);
    }

    public void signal(Signal signal) {
        Host.run(List.of("sh", "-c", "kill -s " + signal + " " + process.pid()));
    }

    public int awaitExit() {
        assertThat(unchecked(() -> process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)))
                .withFailMessage(() -> "The program did not end:\n" + output())
                .isTrue();
        return process.exitValue();
    }

    /** Waits for it to succeed, and gives what it printed. */
    public String result() {
        assertThat(awaitExit()).as(this::output).isZero();
        return output().strip();
    }

    @Override
    public void close() {
        process.destroyForcibly();
        awaitExit();
        unchecked(() -> Files.deleteIfExists(log));
    }
}
