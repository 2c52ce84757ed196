package programs;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.client.Client;
import dev.sluice.client.Handler;
import dev.sluice.client.Job;
import dev.sluice.client.JobException;
import dev.sluice.client.NewJob;
import dev.sluice.client.Worker;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** The handlers of MisbehaviourIT. With the arguments type, delay and wait, in seconds, it is a producer instead. */
public final class Misbehaving {

    private static final String URL = System.getenv("SLUICE_URL");
    private static final String QUEUE = System.getenv("QUEUE");

    private static final Map<String, Handler<JsonNode>> HANDLERS = Map.ofEntries(
            Map.entry("healthy", job -> sleep(job.input().asDouble())),
            Map.entry("gated", Misbehaving::gated),
            Map.entry("throws", Misbehaving::throwing),
            Map.entry("cancels_itself", job -> cancelItself()),
            Map.entry("strays", job -> stray()),
            Map.entry("returns", Misbehaving::returning),
            Map.entry("writes", Misbehaving::write),
            Map.entry("defers", job -> defer(job.input().asText())),
            Map.entry("reads", Misbehaving::read),
            Map.entry("hangs_waiting", job -> hangsWaiting()),
            Map.entry("crashes", job -> crash()),
            Map.entry("exits", job -> exit()),
            Map.entry(
                    "starts_a_thread",
                    job -> Executors.newSingleThreadExecutor()
                            .submit(Misbehaving::hangsWaiting)
                            .get()),
            Map.entry("starts_a_child", Misbehaving::startChild),
            Map.entry("names_its_thread", job -> Thread.currentThread().getId()));

    enum Colour {
        RED
    }

    record Image(int width) {}

    record Unreadable(int width) {
        @Override
        public int width() {
            throw new IllegalStateException("no café");
        }
    }

    static final class Unprintable extends RuntimeException {
        @Override
        public String getMessage() {
            throw new Unprintable();
        }
    }

    private Misbehaving() {}

    public static void main(String[] args) {
        if (args.length > 0) {
            produce(args[0], seconds(args[1]), seconds(args[2]));
            return;
        }
        var worker = new Worker(URL)
                .queues(QUEUE)
                .concurrency(Integer.parseInt(System.getenv("CONCURRENCY")))
                .lease(seconds(System.getenv("LEASE")))
                .grace(Duration.ofSeconds(1));
        HANDLERS.forEach((type, handler) -> worker.job(type, JsonNode.class, job -> {
            say("began", job);
            return handler.run(job);
        }));
        worker.run();
    }

    private static void produce(String type, Duration delay, Duration wait) {
        var client = new Client(URL).withRetryFor(Duration.ofSeconds(3));
        NewJob asked = NewJob.of(type, 0).queue(QUEUE).delay(delay);
        String state = client.get(client.submit(asked).id(), wait).state().name();
        boolean finished =
                client.getBatch(client.batch(List.of(asked)).id(), wait).finished();
        System.out.println(state.toLowerCase(Locale.ROOT) + (finished ? " finished" : " unfinished"));
    }

    private static Object gated(Job<JsonNode> job) {
        while (!Files.exists(Path.of(job.input().asText())) && !job.cancelled()) {
            LockSupport.parkNanos(20_000_000);
        }
        return "through the gate";
    }

    @SuppressWarnings("ThrowNull")
    private static Object throwing(Job<JsonNode> job) throws Exception {
        switch (job.input().asText()) {
            case "unprintable" -> throw new Unprintable();
            case "null" -> throw null;
            case "no exception" -> throw new OutOfMemoryError("no café");
            case "overflow" -> throwing(job);
            case "own cause" -> {
                var error = new IllegalStateException("no café");
                error.initCause(new IllegalStateException(error));
                throw error;
            }
            case "broken text" -> throw new IllegalStateException("no café \0 \ud800");
            default -> job.save("x".repeat(70_000));
        }
        return null;
    }

    private static Object cancelItself() throws InterruptedException {
        Thread.currentThread().interrupt();
        throw new InterruptedException();
    }

    private static Object stray() throws InterruptedException {
        new Thread(new Unreadable(1)::width).start();
        return sleep(0.3);
    }

    private static Object returning(Job<JsonNode> job) {
        List<Object> list = new ArrayList<>();
        switch (job.input().asText()) {
            case "cycle" -> list.add(List.of(list));
            case "deep" -> {
                for (int depth = 0; depth < 100; depth++) {
                    list = List.of(list);
                }
            }
            case "nan" -> list.add(Double.NaN);
            case "function" -> list.add((Runnable) () -> {});
            case "unreadable" -> list.add(new Unreadable(1));
            case "bad spawn" -> job.spawn(NewJob.of("healthy", 0).priority(99));
            default -> {
                return job.input().isInt() ? "x".repeat(job.input().asInt() * 1_000_000) : job.input();
            }
        }
        return list;
    }

    private static Object write(Job<JsonNode> job) throws InterruptedException {
        Object value =
                switch (job.input().asText()) {
                    case "time" -> Instant.parse("2035-01-02T03:04:05Z");
                    case "decimal" -> new BigDecimal("12345678901234567890.12");
                    case "integer" -> new BigInteger("1970670598291982291123");
                    case "uuid" -> new UUID(0, 1);
                    case "set" -> Set.of(1);
                    case "map" -> Map.of("a", 1);
                    case "enum" -> Colour.RED;
                    default -> new Image(1);
                };
        job.save(value);
        job.spawn(NewJob.of("healthy", value).queue(QUEUE).key(job.id()).delay(Duration.ofHours(1)));
        return value;
    }

    private static Object defer(String how) {
        Supplier<String> later = () -> {
            LockSupport.parkNanos(100_000_000);
            if (how.equals("failure")) {
                throw JobException.permanent("hopeless");
            }
            return "late";
        };
        return how.equals("other kind")
                ? Executors.newSingleThreadExecutor().submit(later::get)
                : CompletableFuture.supplyAsync(later);
    }

    private static Object read(Job<JsonNode> job) {
        return switch (job.input().asText()) {
            case "checkpoint" -> job.checkpoint(JsonNode.class).orElseThrow().asText();
            case "result" -> job.results().get(0).result().asText();
            default -> job.input().asText();
        };
    }

    private static Object hangsWaiting() {
        new Semaphore(0).acquireUninterruptibly();
        return null;
    }

    private static Object crash() throws InterruptedException {
        sleep(0.3);
        Runtime.getRuntime().halt(137);
        return null;
    }

    private static Object exit() {
        System.exit(0);
        return null;
    }

    private static Object startChild(Job<JsonNode> job) throws IOException, InterruptedException {
        Process child = new ProcessBuilder("sleep", "3600").start();
        say("started a child for", job);
        throw new IOException("the child ended with " + child.waitFor());
    }

    private static Object sleep(double seconds) throws InterruptedException {
        Thread.sleep((long) (1000 * seconds));
        return null;
    }

    private static Duration seconds(String count) {
        return Duration.ofSeconds(Long.parseLong(count));
    }

    private static void say(String event, Job<?> job) {
        System.out.println(event + " " + job.id());
    }
}
