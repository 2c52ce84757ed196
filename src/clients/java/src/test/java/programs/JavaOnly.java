package programs;

import dev.sluice.client.Job;
import dev.sluice.client.Postponed;
import dev.sluice.client.Worker;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** The worker of JavaClientIT. Arguments: queue, concurrency, and grace in seconds. */
public final class JavaOnly {

    record Numbers(int count, Long id, byte level, double ratio, BigInteger big, List<Integer> sizes) {}

    record Visit(LocalDate day, OffsetDateTime at, Duration length, Optional<String> note, Optional<String> absent) {}

    /** Its threads are no daemons, and belong to no job. */
    private static final ExecutorService POOL = Executors.newCachedThreadPool();

    private JavaOnly() {}

    @SuppressWarnings("FutureReturnValueIgnored") // The worker waits for it.
    public static void main(String[] args) throws Exception {
        POOL.submit(() -> {}).get();
        var worker = new Worker();
        worker.queues(args[0])
                .concurrency(Integer.parseInt(args[1]))
                .grace(Duration.ofSeconds(Long.parseLong(args[2])))
                .middleware((job, next) -> {
                    System.out.println("began " + job.id());
                    return job.type().equals("wrapped") ? "outer " + next.call() : next.call();
                })
                .middleware((job, next) -> job.type().equals("wrapped") ? "inner " + next.call() : next.call())
                .job("wrapped", String.class, job -> CompletableFuture.supplyAsync(job::input))
                .job("numbers", Numbers.class, Job::input)
                .job("visit", Visit.class, Job::input)
                .job("closes", String.class, job -> close(worker, job))
                .job("does", String.class, JavaOnly::act)
                .run();
        System.out.println("run has returned");
    }

    private static Object act(Job<String> job) throws Exception {
        switch (job.input()) {
            case "sleep" -> Thread.sleep(3_600_000);
            case "nap" -> Thread.sleep(10);
            case "stay interrupted" -> Thread.currentThread().interrupt();
            case "hang" -> hang();
            case "exit" -> System.exit(3);
            case "exit on its thread" -> {
                var thread = new Thread(() -> System.exit(3));
                thread.start();
                thread.join();
            }
            case "exit in a pool" -> POOL.submit(() -> System.exit(3)).get();
            case "exit elsewhere" -> new Thread(null, () -> System.exit(3), "application", 0, false).start();
            case "leave a grandchild" -> leaveAGrandchild();
            case "fill the heap" -> {
                return Stream.generate(() -> new byte[4_000_000]).toList();
            }
            case "exhaust the collector" -> throw new OutOfMemoryError("GC overhead limit exceeded");
            case "fill the common pool" -> {
                for (int thread = 0; thread < ForkJoinPool.getCommonPoolParallelism(); thread++) {
                    ForkJoinPool.commonPool().execute(JavaOnly::hang);
                }
            }
            default -> {
                return future(job.input());
            }
        }
        return "done";
    }

    private static Object future(String kind) {
        return switch (kind) {
            case "interrupt itself" -> {
                Thread.currentThread().interrupt();
                yield POOL.submit(() -> {
                    Thread.sleep(100);
                    return "done";
                });
            }
            case "nest futures" -> CompletableFuture.completedStage(CompletableFuture.supplyAsync(() -> "done"));
            case "hide a future" -> Map.of("later", new CompletableFuture<>());
            case "postpone" -> POOL.submit(CompletableFuture.failedFuture(new Postponed(Duration.ofHours(1)))::join);
            default ->
                new FutureTask<>(() -> null) {
                    @Override
                    protected void done() {
                        System.out.println("the future was cancelled");
                    }
                };
        };
    }

    /** Goes on, whatever it is told, until the file exists. */
    private static Object close(Worker worker, Job<String> job) {
        worker.close();
        while (!Files.exists(Path.of(job.input()))) {
            Thread.interrupted();
            LockSupport.parkNanos(20_000_000);
        }
        return null;
    }

    private static void leaveAGrandchild() throws IOException, InterruptedException {
        Process shell = new ProcessBuilder("sh", "-c", "sleep 3600 & echo the grandchild runs; wait")
                .inheritIO()
                .start();
        try {
            shell.waitFor();
        } finally {
            shell.destroy();
        }
    }

    private static void hang() {
        new Semaphore(0).acquireUninterruptibly();
    }
}
