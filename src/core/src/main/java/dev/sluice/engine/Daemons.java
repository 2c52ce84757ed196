package dev.sluice.engine;

import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** Makes the threads of a pool. They never keep the process alive. */
public final class Daemons implements ThreadFactory {
    private final AtomicInteger made = new AtomicInteger();
    private final String name;

    public Daemons(String name) {
        this.name = name;
    }

    /** Its threads end when they have been idle for a minute, so it needs no closing. */
    public static Executor pool(String name, int threads) {
        var pool = new ThreadPoolExecutor(
                threads, threads, 1, TimeUnit.MINUTES, new LinkedBlockingQueue<>(), new Daemons(name));
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }

    @Override
    public Thread newThread(Runnable task) {
        Thread thread = new Thread(task, name + "-" + made.incrementAndGet());
        thread.setDaemon(true);
        return thread;
    }
}
