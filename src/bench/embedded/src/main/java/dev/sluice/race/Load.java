package dev.sluice.race;

import java.sql.SQLException;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** Threads that enqueue numbered jobs one at a time, and the handler that ticks them off. */
final class Load {
    /** Enough for a library that polls every five seconds never to find its table empty. */
    static final int MOST_UNFINISHED = 30_000;

    private static final int PRODUCERS = 32;
    private static final int BYTES = 250;

    private final Semaphore room = new Semaphore(MOST_UNFINISHED);
    private final AtomicInteger numbers = new AtomicInteger();
    private final BitSet handled = new BitSet();
    private volatile boolean over;

    static String text(int number) {
        String digits = Integer.toString(number);
        return "0".repeat(BYTES - digits.length()) + digits;
    }

    synchronized void handle(String text) {
        int number = Integer.parseInt(text);
        if (!handled.get(number)) {
            handled.set(number);
            room.release();
        }
    }

    /** Gives the jobs that were handled in each second after the warm-up. It fails if any job is never handled. */
    double rate(Library library, Duration warmUp, Duration window) throws InterruptedException {
        List<Thread> producers = Stream.generate(() -> new Thread(() -> produce(library)))
                .limit(PRODUCERS)
                .toList();
        producers.forEach(Thread::start);
        Thread.sleep(warmUp.toMillis());
        long began = System.nanoTime();
        int before = handledSoFar();
        Thread.sleep(window.toMillis());
        double rate = (handledSoFar() - before) * 1e9 / (System.nanoTime() - began);
        over = true;
        for (Thread producer : producers) {
            producer.join();
        }
        if (!room.tryAcquire(MOST_UNFINISHED, 2, TimeUnit.MINUTES)) {
            throw new IllegalStateException(numbers.get() - handledSoFar() + " jobs were never handled");
        }
        return rate;
    }

    private synchronized int handledSoFar() {
        return handled.cardinality();
    }

    private void produce(Library library) {
        try {
            while (!over) {
                room.acquireUninterruptibly();
                library.enqueue(text(numbers.getAndIncrement()));
            }
        } catch (SQLException failure) {
            throw new IllegalStateException(failure);
        }
    }
}
