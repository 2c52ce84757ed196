package dev.sluice.client;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The end of the JVM: whether it has begun, whose doing it is, and which processes would outlive it. */
final class Shutdown {

    static final String EXIT = "System.exit was called while the job ran";

    /** A signal to the process group may kill a handler's child this long before the JVM acts on it. */
    static final Duration TICK = Duration.ofMillis(100);

    /** The application's own, since they are older than any of this worker's jobs. */
    private final List<ProcessHandle> olderChildren;

    private final boolean guest;

    private volatile @Nullable Thread hook;
    private volatile boolean begun;
    private volatile @Nullable Throwable exitInPool;

    /** @param guest whether the JVM is an application's, whose processes are its own business */
    Shutdown(boolean guest) {
        this.guest = guest;
        olderChildren = guest ? List.of() : ProcessHandle.current().children().toList();
    }

    /** The failure for {@link Worker#run} to throw. Without the exit, any pool of the application's would keep the JVM up. */
    static IllegalStateException failure(Throwable cause, boolean exitUnlessCaught) {
        var failure = new IllegalStateException("the worker cannot go on: " + cause, cause);
        if (!exitUnlessCaught) {
            return failure;
        }
        Thread.UncaughtExceptionHandler usual = Thread.currentThread().getUncaughtExceptionHandler();
        Thread.currentThread().setUncaughtExceptionHandler((thread, uncaught) -> {
            try {
                usual.uncaughtException(thread, uncaught);
            } finally {
                if (failure.equals(uncaught) || failure.equals(uncaught.getCause())) {
                    System.exit(1);
                }
            }
        });
        return failure;
    }

    /** Whether the stack has a frame whose class and method match. */
    static boolean within(Throwable where, String pattern) {
        return Arrays.stream(where.getStackTrace())
                .anyMatch(frame -> (frame.getClassName() + "." + frame.getMethodName()).matches(pattern));
    }

    void hook(Runnable stop) {
        var thread = new Thread(stop, "sluice-stop") {
            /** The JVM starts its hooks from the thread that ends it, and so that thread can be asked here. */
            @Override
            public synchronized void start() {
                try {
                    begun = true;
                    blame();
                } finally {
                    super.start();
                }
            }
        };
        hook = thread;
        Runtime.getRuntime().addShutdownHook(thread);
    }

    void unhook() {
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException shuttingDown) {
            // It is the hook that stopped this worker.
        }
    }

    boolean begun() {
        return begun;
    }

    boolean begunWithinATick() throws InterruptedException {
        if (!begun) {
            Thread.sleep(TICK.toMillis());
        }
        return begun;
    }

    /** The exit, if it came from a pool's task, which any handler may have submitted. */
    @Nullable
    Throwable exitInPool() {
        return exitInPool;
    }

    /** Those that handlers may have started, each before its own children. */
    List<ProcessHandle> processes() {
        if (guest) {
            return List.of();
        }
        return ProcessHandle.current()
                .children()
                .filter(child -> !olderChildren.contains(child))
                .flatMap(child -> Stream.concat(Stream.of(child), child.descendants()))
                .toList();
    }

    private void blame() {
        var exit = new Throwable(EXIT);
        Claim claim = Claim.current();
        if (claim != null) {
            claim.crash = exit;
        } else if (within(exit, "java\\.util\\.concurrent\\..*")) {
            exitInPool = exit;
        }
    }
}
