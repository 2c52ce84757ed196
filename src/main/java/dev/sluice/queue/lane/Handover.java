package dev.sluice.queue.lane;

import jakarta.inject.Singleton;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** Where the consumer picks up work. It is no buffer: whatever is put here has its slot, and starts at once. */
@Singleton
public class Handover {
    private final BlockingQueue<List<? extends Work>> ready = new LinkedBlockingQueue<>();

    /** Sleeps until there is work. */
    public List<? extends Work> next() throws InterruptedException {
        return ready.take();
    }

    public void put(List<? extends Work> work) {
        if (!work.isEmpty()) {
            ready.add(work);
        }
    }
}
