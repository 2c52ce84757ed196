package dev.sluice.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;

/** What the tests need from the machine: ports, folders and programs. */
public final class Host {

    private static final int PORTS = 4000;

    /** The test JVMs that run side by side each have a range of their own. */
    private static final int FIRST_PORT = 15_000 + PORTS * (Integer.getInteger("test.fork", 0) % 4);

    private static final Set<Integer> PORTS_GIVEN = ConcurrentHashMap.newKeySet();

    private Host() {}

    /** A free loopback port below the ephemeral range, so that no outgoing connection takes it meanwhile. */
    public static int freePort() {
        while (true) {
            int port = FIRST_PORT + ThreadLocalRandom.current().nextInt(PORTS);
            if (PORTS_GIVEN.add(port) && isFree(port)) {
                return port;
            }
        }
    }

    private static boolean isFree(int port) {
        try (var socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return socket.isBound();
        } catch (IOException taken) {
            return false;
        }
    }

    public static Path newFolder(String prefix) {
        return unchecked(() -> Files.createTempDirectory(prefix));
    }

    public static void delete(Path folder) {
        run(List.of("rm", "-rf", folder.toString()));
    }

    /** Runs a program to its end and gives its output. Any exit code but 0 is an error. */
    public static String run(List<String> command) {
        return unchecked(() -> {
            Process process =
                    new ProcessBuilder(command).redirectErrorStream(true).start();
            process.getOutputStream().close();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            if (process.waitFor() != 0) {
                throw new IllegalStateException(command + " exited with " + process.exitValue() + ":\n" + output);
            }
            return output;
        });
    }

    /** Spares the tests a {@code throws} clause on every method and lambda. */
    public static <T> T unchecked(Callable<T> action) {
        try {
            return action.call();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }
}
