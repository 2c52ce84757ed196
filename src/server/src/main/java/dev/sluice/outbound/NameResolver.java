package dev.sluice.outbound;

import io.netty.util.concurrent.DefaultThreadFactory;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Looks up host names. The system's resolver blocks, so it gets a few threads of its own, and all calls to one name
 * share one look-up: a name that hangs takes one thread, however many jobs wait for it.
 */
@Singleton
class NameResolver {
    private static final int THREADS = 8;
    private static final long REMEMBERED_MILLIS = 1000;

    private final Map<String, CompletableFuture<List<InetAddress>>> recent = new ConcurrentHashMap<>();
    private final ThreadPoolExecutor threads = new ThreadPoolExecutor(
            THREADS,
            THREADS,
            10,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            new DefaultThreadFactory("sluice-names", true));
    private final Vertx vertx;

    NameResolver(Vertx vertx) {
        this.vertx = vertx;
        threads.allowCoreThreadTimeOut(true);
    }

    /** The destination's addresses, the preferred one first. Answers on the caller's event loop. */
    Future<List<InetAddress>> resolve(Destination destination) {
        InetAddress literal = destination.host().address();
        if (literal != null) {
            return Future.succeededFuture(List.of(literal));
        }
        // For TLS the client resolves the name again, on the event loop. Only a look-up made just now ensures that the
        // JDK's cache answers that one without blocking.
        CompletableFuture<List<InetAddress>> answer = recent.compute(
                destination.host().name(),
                (host, known) -> known == null || (destination.secure() && known.isDone()) ? lookUp(host) : known);
        return Future.fromCompletionStage(answer, vertx.getOrCreateContext());
    }

    private CompletableFuture<List<InetAddress>> lookUp(String host) {
        CompletableFuture<List<InetAddress>> answer = new CompletableFuture<>();
        threads.execute(() -> {
            try {
                answer.complete(List.of(InetAddress.getAllByName(host)));
            } catch (UnknownHostException | RuntimeException failure) {
                answer.completeExceptionally(failure);
            }
            vertx.setTimer(REMEMBERED_MILLIS, timer -> recent.remove(host, answer));
        });
        return answer;
    }

    @PreDestroy
    void close() {
        threads.shutdownNow();
    }
}
