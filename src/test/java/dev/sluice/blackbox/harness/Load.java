package dev.sluice.blackbox.harness;

import static dev.sluice.testkit.Waits.eventually;

import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Producers that submit one job over and over. After a 503 or a broken connection they resend with the same key. */
public final class Load implements AutoCloseable {

    private static final int PRODUCERS = 4;

    private final Set<String> accepted = ConcurrentHashMap.newKeySet();
    private final Supplier<? extends Client> route;
    private final Object job;
    private final List<CompletableFuture<Void>> producers;
    private volatile boolean stopping;

    /** The route is asked before every request, as a load balancer would be. */
    public Load(Supplier<? extends Client> route, Object job) {
        this.route = route;
        this.job = job;
        producers = Stream.generate(() -> CompletableFuture.runAsync(this::produce, task -> new Thread(task).start()))
                .limit(PRODUCERS)
                .toList();
    }

    public void awaitMore(int jobs) {
        int goal = accepted.size() + jobs;
        eventually().until(() -> accepted.size() >= goal || producers.stream().anyMatch(CompletableFuture::isDone));
    }

    /** Lets each producer finish its submit, and gives the id of every job that got a 202. */
    public Set<String> stop() {
        close();
        producers.forEach(CompletableFuture::join);
        return accepted;
    }

    private void produce() {
        while (!stopping) {
            String key = UUID.randomUUID().toString();
            accepted.add(eventually().until(() -> trySubmit(key), Objects::nonNull));
        }
    }

    private String trySubmit(String key) {
        try {
            Reply reply = route.get().withHeader("Idempotency-Key", key).post("/v1/jobs", job);
            return reply.status() == 503 ? null : reply.expect(202).id();
        } catch (UncheckedIOException broken) {
            return null;
        }
    }

    @Override
    public void close() {
        stopping = true;
    }
}
