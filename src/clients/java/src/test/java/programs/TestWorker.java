package programs;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.client.Job;
import dev.sluice.client.JobException;
import dev.sluice.client.NewJob;
import dev.sluice.client.Postponed;
import dev.sluice.client.Worker;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;

/** The worker that the black-box suite runs. Arguments: URL, queue, name, concurrency, lease and grace in seconds. */
public final class TestWorker {

    record Echo(String id, JsonNode input, int attempt, String key, Map<String, String> labels) {}

    record Checkpoint(int part) {}

    private TestWorker() {}

    public static void main(String[] args) {
        new Worker(args[0])
                .queues(args[1])
                .name(args[2])
                .concurrency(Integer.parseInt(args[3]))
                .lease(Duration.ofSeconds(Long.parseLong(args[4])))
                .grace(Duration.ofSeconds(Long.parseLong(args[5])))
                .job("echo", JsonNode.class, TestWorker::echo)
                .job("misbehave", String.class, TestWorker::misbehave)
                .job("hold", String.class, TestWorker::hold)
                .job("sleep", JsonNode.class, TestWorker::sleep)
                .job("stubborn", JsonNode.class, TestWorker::stubborn)
                .job("compute", Integer.class, TestWorker::compute)
                .job("split", Integer.class, TestWorker::split)
                .job("gather", JsonNode.class, TestWorker::gather)
                .run();
    }

    private static Object echo(Job<JsonNode> job) {
        return new Echo(job.id(), job.input(), job.attempt(), job.key().orElse(null), job.labels());
    }

    private static Object misbehave(Job<String> job) {
        switch (job.input()) {
            case "permanent" -> throw JobException.permanent("hopeless");
            case "retryAfter" -> throw JobException.retryAfter(Duration.ofMinutes(30), "busy");
            case "postpone" -> throw new Postponed(Duration.ofMinutes(30));
            default -> throw new IllegalStateException("no café " + "é".repeat(20_000));
        }
    }

    private static Object hold(Job<String> job) throws InterruptedException {
        Optional<Checkpoint> checkpoint = job.checkpoint(Checkpoint.class);
        if (checkpoint.isPresent()) {
            return Map.of("resumed", checkpoint.get());
        }
        job.save(new Checkpoint(1));
        job.progress(1, 2);
        say("started", job);
        while (!Files.exists(Path.of(job.input()))) {
            if (job.cancelled()) {
                job.save(new Checkpoint(2));
                say("gave up", job);
                return "half";
            }
            LockSupport.parkNanos(20_000_000);
        }
        job.progress(2, 2);
        say("finished", job);
        return "whole";
    }

    private static Object sleep(Job<JsonNode> job) throws InterruptedException {
        say("started", job);
        try {
            Thread.sleep(3_600_000);
        } finally {
            say("gave up", job);
        }
        return null;
    }

    private static Object stubborn(Job<JsonNode> job) {
        say("started", job);
        new Semaphore(0).acquireUninterruptibly();
        return null;
    }

    private static Object compute(Job<Integer> job) {
        say("started", job);
        long start = System.nanoTime();
        while (System.nanoTime() - start < job.input() * 1_000_000_000L) {
            Thread.onSpinWait();
        }
        return null;
    }

    private static Object split(Job<Integer> job) {
        for (int number = 0; number < job.input(); number++) {
            job.spawn(NewJob.of("echo", number).queue(job.queue()));
        }
        return null;
    }

    private static Object gather(Job<JsonNode> job) {
        return job.results().stream()
                .filter(step -> !"split".equals(step.name()))
                .mapToInt(part -> part.result().path("input").asInt())
                .sum();
    }

    private static void say(String event, Job<?> job) {
        System.out.println(event + " " + job.id());
    }
}
