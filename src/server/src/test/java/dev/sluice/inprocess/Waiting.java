package dev.sluice.inprocess;

import static dev.sluice.testkit.Waits.PATIENCE;

import dev.sluice.job.Task;
import java.util.concurrent.CountDownLatch;

/** The two ways that these tests wait: for a task, and inside one. */
final class Waiting {
    private Waiting() {}

    static <T> T resultOf(Task<T> task) {
        return task.join().await().atMost(PATIENCE);
    }

    /** For a job's thread, which stays here until the latch opens. Says false if it is interrupted first. */
    static boolean passes(CountDownLatch latch) {
        try {
            latch.await();
            return true;
        } catch (InterruptedException interrupted) {
            return false;
        }
    }
}
