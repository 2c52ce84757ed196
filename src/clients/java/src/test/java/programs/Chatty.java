package programs;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.client.Job;
import dev.sluice.client.Worker;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** A worker whose jobs are lists of things to log and do. QUEUE is in the environment. */
public final class Chatty {

    private Chatty() {}

    public static void main(String[] args) {
        new Worker()
                .queues(System.getenv("QUEUE"))
                .concurrency(12)
                .lease(Duration.ofSeconds(5))
                .job("chat", JsonNode.class, job -> {
                    job.input().forEach(action -> act(job, action));
                    return null;
                })
                .run();
    }

    private static void act(Job<?> job, JsonNode action) {
        switch (action.path(0).asText()) {
            case "say" -> job.log(action.path(1).asText());
            case "count" -> {
                for (int number = 1; number <= action.path(1).asInt(); number++) {
                    job.log(number + action.path(2).asText());
                }
            }
            case "odd" -> {
                job.log("lone \ud800");
                job.log(null);
            }
            case "step" -> {
                job.step(action.path(1).asText(), Integer.class, () -> 7);
                job.progress(1, 2);
            }
            case "await" -> await(() -> Files.exists(Path.of(action.path(1).asText())));
            case "await cancel" -> await(job::cancelled);
            case "block" -> new Semaphore(0).acquireUninterruptibly();
            case "crash" -> System.exit(1);
            default -> throw new IllegalStateException("as told");
        }
    }

    private static void await(BooleanSupplier condition) {
        while (!condition.getAsBoolean()) {
            Thread.interrupted();
            LockSupport.parkNanos(20_000_000);
        }
    }
}
