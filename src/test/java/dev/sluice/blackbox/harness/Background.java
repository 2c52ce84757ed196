package dev.sluice.blackbox.harness;

import static dev.sluice.testkit.Host.unchecked;
import static dev.sluice.testkit.Waits.PATIENCE;
import static dev.sluice.testkit.Waits.eventually;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.blackbox.harness.Service.Signal;
import dev.sluice.testkit.Host;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A program that runs beside a test, such as a worker. Closing it kills it, with all that it started. */
public final class Background implements AutoCloseable {

    /** A variable that all its processes inherit, by which those that have lost their parent are still found. */
    private static final String MARK = "TEST_PROGRAM_LOG";

    private static final List<String> RESTART_LOOP = List.of(
            "sh", "-c", "for start in $(seq 10); do \"$@\"; echo \"the worker exited with $?\"; sleep 0.1; done", "sh");

    private final Path log = unchecked(() -> Files.createTempFile("sluice-program-", ".log"));
    private final Thread cleanUpAtExit = new Thread(this::cleanUp);
    private final Process process;

    public Background(List<String> command, Map<String, String> environment) {
        var builder = new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
        builder.environment().keySet().removeAll(List.of("SLUICE_TOKEN", "SLUICE_URL"));
        builder.environment().put(MARK, log.toString());
        builder.environment().putAll(environment);
        process = unchecked(builder::start);
        Runtime.getRuntime().addShutdownHook(cleanUpAtExit);
    }

    /** A command that starts a worker again whenever it ends, as an orchestrator does, up to ten times. */
    public static List<String> restarting(List<String> worker) {
        return Stream.concat(RESTART_LOOP.stream(), worker.stream()).toList();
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

    /** Signals all its processes at once, as systemd does. */
    public void signalAll(Signal signal) {
        String pids = processes().stream().map(each -> " " + each.pid()).collect(joining());
        // One may have ended meanwhile.
        Host.run(List.of("sh", "-c", "kill -s " + signal + pids + " || true"));
    }

    /** The program and all that it started, as far as they still run. */
    public List<ProcessHandle> processes() {
        Stream<ProcessHandle> family =
                process.isAlive() ? Stream.concat(process.descendants(), Stream.of(process.toHandle())) : Stream.of();
        return Stream.concat(family, ProcessHandle.allProcesses().filter(this::isMarked))
                .distinct()
                .toList();
    }

    private boolean isMarked(ProcessHandle other) {
        try {
            return Files.readString(Path.of("/proc/" + other.pid() + "/environ"), ISO_8859_1)
                    .contains(MARK + "=" + log + "\0");
        } catch (IOException endedOrNotOurs) {
            return false;
        }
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
        Runtime.getRuntime().removeShutdownHook(cleanUpAtExit);
        cleanUp();
    }

    private void cleanUp() {
        // Again and again, since one that is not yet killed may start another.
        for (List<ProcessHandle> left = processes(); !left.isEmpty(); left = processes()) {
            left.forEach(ProcessHandle::destroyForcibly);
        }
        unchecked(() -> Files.deleteIfExists(log));
    }
}
