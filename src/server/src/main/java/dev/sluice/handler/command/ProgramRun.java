package dev.sluice.handler.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.job.JobContext;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Pipe;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/** One run of a program: its process, and a thread for each pipe, so that no full pipe can block another. */
final class ProgramRun {
    private static final Set<String> INHERITED = Set.of("PATH", "HOME", "LANG", "LC_ALL", "TZ", "TMPDIR");
    private static final int NO_EXIT_CODE = -1;
    private static final int PIPES_TO_START = 5;
    private static final String MARK = "JOB_RUN";
    /** The pipes close with the tree. Only a process that got away from it can hold one for this long. */
    private static final long PIPE_WAIT_MILLIS = 2_000;

    private interface Transfer {
        void run() throws IOException;
    }

    private final Process process;
    private final ProcessTree tree;
    private final Output stdout = new Output();
    private final Output stderr = new Output();

    private ProgramRun(Process process, ProcessTree tree) {
        this.process = process;
        this.tree = tree;
    }

    static ProgramRun start(List<String> commandLine, JobContext job) throws IOException {
        String run = UUID.randomUUID().toString();
        ProcessBuilder builder = new ProcessBuilder(commandLine);
        Map<String, String> environment = builder.environment();
        environment.keySet().retainAll(INHERITED);
        environment.putAll(Map.of("JOB_ID", job.id(), "JOB_ATTEMPT", String.valueOf(job.attempt()), MARK, run));
        Optional.ofNullable(job.traceparent()).ifPresent(parent -> environment.put("TRACEPARENT", parent));
        Optional.ofNullable(job.tracestate()).ifPresent(state -> environment.put("TRACESTATE", state));
        requirePipes(PIPES_TO_START);
        Process process = builder.start();
        return new ProgramRun(process, new ProcessTree(process.toHandle(), MARK + "=" + run));
    }

    /** Waits for the program. However that ends, so does every process that it started. */
    CommandResult await(String stdin) throws InterruptedException {
        List<Thread> readers;
        int exitCode;
        try {
            readers = List.of(
                    pipe("stdout", () -> stdout.drain(process.getInputStream())),
                    pipe("stderr", () -> stderr.drain(process.getErrorStream())));
            pipe("stdin", () -> feed(stdin));
            exitCode = process.waitFor();
        } finally {
            tree.end();
        }
        boolean cutOff = false;
        for (Thread reader : readers) {
            reader.join(PIPE_WAIT_MILLIS);
            cutOff |= reader.isAlive();
        }
        return CommandResult.of(exitCode, stdout, stderr, cutOff);
    }

    /** What it has written up to now. */
    CommandResult soFar() {
        return CommandResult.of(NO_EXIT_CODE, stdout, stderr, false);
    }

    void kill() {
        tree.kill();
    }

    /** If the binary's JDK cannot open a program's pipes, it closes descriptor 0, which may by then be a call's socket. */
    private static void requirePipes(int count) throws IOException {
        if (count > 0) {
            Pipe pipe = Pipe.open();
            try {
                requirePipes(count - 1);
            } finally {
                pipe.source().close();
                pipe.sink().close();
            }
        }
    }

    private void feed(String stdin) throws IOException {
        try (OutputStream pipe = process.getOutputStream()) {
            pipe.write(stdin.getBytes(UTF_8));
        }
    }

    private Thread pipe(String name, Transfer transfer) {
        Runnable untilClosed = () -> {
            try {
                transfer.run();
            } catch (IOException expected) {
                // A program may close a pipe, or exit, without reading all its input. Its exit code tells how it did.
            }
        };
        Thread thread = new Thread(untilClosed, "command-" + process.pid() + "-" + name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }
}
