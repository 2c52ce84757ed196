package dev.sluice.blackbox.harness;

import static dev.sluice.testkit.Host.unchecked;

import dev.sluice.testkit.Host;
import dev.sluice.testkit.Programs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;

/** The wall clock of the processes that are started with its {@link #environment}. Their monotonic clock stays real. */
public final class WallClock implements AutoCloseable {
    private final Path library = Stream.of("x86_64", "aarch64")
            .map(machine -> Path.of("/usr/lib", machine + "-linux-gnu", "faketime/libfaketimeMT.so.1"))
            .filter(Files::exists)
            .findFirst()
            .orElseGet(() -> Programs.skip("libfaketime is not installed (apt-get install libfaketime)"));
    private final Path folder = Host.newFolder("sluice-clock-");
    private final Path file = folder.resolve("offset");

    public WallClock() {
        // PostgreSQL may run as another user.
        unchecked(() -> Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x")));
        set(Duration.ZERO);
    }

    public Map<String, String> environment() {
        return Map.of(
                "LD_PRELOAD", library.toString(),
                "FAKETIME_TIMESTAMP_FILE", file.toString(),
                "FAKETIME_NO_CACHE", "1",
                "FAKETIME_DONT_FAKE_MONOTONIC", "1",
                "FAKETIME_FORCE_MONOTONIC_FIX", "0",
                "NO_FAKE_STAT", "1");
    }

    /** From the real time. */
    public void set(Duration offset) {
        Path next = folder.resolve("next");
        unchecked(() -> Files.writeString(next, "%+d%n".formatted(offset.toSeconds())));
        unchecked(() -> Files.move(next, file, StandardCopyOption.ATOMIC_MOVE));
    }

    @Override
    public void close() {
        Host.delete(folder);
    }
}
