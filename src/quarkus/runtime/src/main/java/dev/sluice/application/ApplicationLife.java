package dev.sluice.application;

import dev.sluice.client.ClientSluice;
import dev.sluice.client.Job;
import dev.sluice.client.Middleware;
import dev.sluice.consumer.Lifecycle;
import dev.sluice.core.Core;
import dev.sluice.embedded.Embedded;
import dev.sluice.embedded.Settings;
import io.quarkus.arc.All;
import io.quarkus.arc.Arc;
import io.quarkus.arc.ManagedContext;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import jakarta.annotation.Priority;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.Reception;
import jakarta.interceptor.Interceptor;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** Runs jobs from after the application's own start until after its own stop, which may both enqueue. */
@ApplicationScoped
class ApplicationLife {
    private final ClientSluice sluice;
    private final Core core;
    private final Lifecycle consumer;
    private final Duration drain;

    ApplicationLife(ClientSluice sluice, Core core, Lifecycle consumer, Settings settings) {
        this.sluice = sluice;
        this.core = core;
        this.consumer = consumer;
        drain = settings.handlers().drain();
    }

    /** Its bean is made for this call. In an observer's transaction, the store would be given that transaction's connection. */
    void open(@Observes @Priority(Interceptor.Priority.PLATFORM_BEFORE) StartupEvent boot) {}

    void start(
            @Observes @Priority(Interceptor.Priority.PLATFORM_AFTER) StartupEvent boot,
            @All List<Middleware> middleware) {
        sluice.middleware(ApplicationLife::inRequestContext);
        middleware.forEach(sluice::middleware);
        consumer.start();
        sluice.start();
    }

    void stop(
            @Observes(notifyObserver = Reception.IF_EXISTS) @Priority(Interceptor.Priority.PLATFORM_AFTER)
                    ShutdownEvent shutdown)
            throws InterruptedException {
        long began = System.nanoTime();
        sluice.stop();
        consumer.drain(drain.minusNanos(System.nanoTime() - began));
        consumer.stop();
        sluice.close();
        if (!(sluice instanceof Embedded)) {
            core.close();
        }
    }

    private static @Nullable Object inRequestContext(Job<?> job, Callable<@Nullable Object> next) throws Exception {
        ManagedContext request = Arc.container().requestContext();
        request.activate();
        try {
            return next.call();
        } finally {
            request.terminate();
        }
    }
}
