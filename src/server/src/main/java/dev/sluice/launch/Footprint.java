package dev.sluice.launch;

import dev.sluice.job.Limits;
import dev.sluice.service.Chore;
import io.quarkus.runtime.ImageMode;
import io.quarkus.runtime.StartupEvent;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import jakarta.interceptor.Interceptor;
import java.util.concurrent.CompletableFuture;

/**
 * Keeps an idle binary small. Left alone, the garbage of the start and of the timers would spread over a young generation
 * that is sized for load. Collected early, it uses the same few pages again.
 */
@Singleton
class Footprint implements Chore {
    /** A collection of so little takes milliseconds. */
    private static final long SMALL_HEAP = 24L * Limits.MIB;

    void beforeTheStoreOpens(@Observes @Priority(Interceptor.Priority.PLATFORM_BEFORE) StartupEvent boot) {
        collect();
    }

    @Override
    public int secondsBetween() {
        return 20;
    }

    @Override
    public CompletableFuture<?> round(Runnable stepped) {
        collect();
        return CompletableFuture.completedFuture(null);
    }

    private static void collect() {
        Runtime runtime = Runtime.getRuntime();
        if (ImageMode.current() == ImageMode.NATIVE_RUN && runtime.totalMemory() - runtime.freeMemory() < SMALL_HEAP) {
            System.gc();
        }
    }
}
