package dev.sluice.engine;

import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;

/** Makes the threads of a pool. They never keep the process alive. */
public final class Daemons implements ThreadFactory {
    private final AtomicInteger made = new AtomicInteger();
    private final String name;

    public Daemons(String name) {
        this.name = name;
    }

    @Override
    public Thread newThread(Runnable task) {
        Thread thread = new Thread(task, name + "-" + made.incrementAndGet());
        thread.setDaemon(true);
        return thread;
    }
}
