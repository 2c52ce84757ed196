package dev.sluice.handler.command;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/**
 * A program and every process that it started. An orphan is nobody's descendant any more, so on Linux it is known by a
 * mark in the environment that it inherited.
 */
final class ProcessTree {
    private static final Duration GRACE = Duration.ofMillis(700);
    private static final Duration POLL = Duration.ofMillis(10);
    private static final int KILL_ROUNDS = 10;

    private final ProcessHandle root;
    private final String mark;
    private final Instant born;

    /** @param mark an entry of the root's environment, {@code NAME=value}, that no other tree has */
    ProcessTree(ProcessHandle root, String mark) {
        this.root = root;
        this.mark = mark;
        this.born = startOf(root, startOf(ProcessHandle.current(), Instant.MIN));
    }

    /** Sends SIGTERM, and SIGKILL to whatever is left after the grace. An interrupt does not shorten it. */
    void end() {
        Set<ProcessHandle> members = members(Set.of(root));
        if (!members.isEmpty()) {
            members.forEach(ProcessHandle::destroy);
            awaitUninterruptibly(GRACE, () -> members.stream().noneMatch(ProcessHandle::isAlive));
            kill(members);
        }
    }

    void kill() {
        kill(Set.of(root));
    }

    /** A process can fork between being found and being killed, so this looks again until it finds no new one. */
    private void kill(Set<ProcessHandle> known) {
        Set<ProcessHandle> killed = new LinkedHashSet<>();
        for (int round = 0; round < KILL_ROUNDS; round++) {
            Set<ProcessHandle> members = members(known);
            members.forEach(ProcessHandle::destroyForcibly);
            if (!killed.addAll(members)) {
                return;
            }
        }
    }

    /** Parents come first, so that a script is stopped before it can react to the end of its child. */
    private Set<ProcessHandle> members(Collection<ProcessHandle> known) {
        Set<ProcessHandle> members = new LinkedHashSet<>();
        Stream.concat(known.stream(), ProcessHandle.allProcesses().filter(this::isMarked))
                .filter(ProcessHandle::isAlive)
                .forEachOrdered(process -> {
                    if (members.add(process)) {
                        process.descendants().forEachOrdered(members::add);
                    }
                });
        return members;
    }

    private boolean isMarked(ProcessHandle process) {
        if (startOf(process, Instant.MIN).isBefore(born)) {
            return false;
        }
        try {
            return Files.readString(Path.of("/proc/" + process.pid() + "/environ"), ISO_8859_1)
                    .contains(mark);
        } catch (IOException goneOrNotOursOrNotLinux) {
            return false;
        }
    }

    private static Instant startOf(ProcessHandle process, Instant ifUnknown) {
        return process.info().startInstant().orElse(ifUnknown);
    }

    static void awaitUninterruptibly(Duration most, BooleanSupplier condition) {
        long deadline = System.nanoTime() + most.toNanos();
        boolean interrupted = false;
        while (!condition.getAsBoolean() && deadline - System.nanoTime() > 0) {
            interrupted |= Thread.interrupted();
            LockSupport.parkNanos(POLL.toNanos());
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
