package dev.sluice.worker;

import dev.sluice.job.Lane;
import dev.sluice.queue.lane.Slots;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.subscription.Cancellable;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicBoolean;

/** The threads of the three lanes. It gives a slot's thread back to {@link Slots} when the thread is really free. */
@Singleton
class Lanes {
    private final ThreadFactory dedicated = new DefaultThreadFactory("sluice-dedicated", true);
    private final Executor compute;
    private final Vertx vertx;
    private final Slots slots;

    Lanes(Vertx vertx, Slots slots) {
        this.vertx = vertx;
        this.slots = slots;
        compute = Executors.newFixedThreadPool(
                slots.size(Lane.COMPUTE), new DefaultThreadFactory("sluice-compute", true));
    }

    /** Runs the start of an attempt on the thread of its slot. Cancelling interrupts it, unless it is an event loop. */
    Cancellable start(Lane lane, Context loop, Runnable start) {
        return switch (lane) {
            case WAITING -> {
                slots.freeThread(lane);
                loop.runOnContext(ignored -> start.run());
                yield () -> {};
            }
            case COMPUTE -> interruptibly(lane, compute, start);
            case DEDICATED ->
                interruptibly(lane, task -> dedicated.newThread(task).start(), start);
        };
    }

    <T> Uni<T> compute(Callable<T> step) {
        return Uni.createFrom().emitter(emitter -> {
            AtomicBoolean computed = new AtomicBoolean();
            slots.takeThread(Lane.COMPUTE);
            Cancellable thread = interruptibly(Lane.COMPUTE, compute, () -> {
                try {
                    T value = step.call();
                    computed.set(true);
                    emitter.complete(value);
                } catch (Throwable failure) {
                    computed.set(true);
                    emitter.fail(failure);
                }
            });
            // Termination is also announced for an answer, whose thread goes on to run the handler's next steps.
            emitter.onTermination(() -> {
                if (!computed.get()) {
                    thread.cancel();
                }
            });
        });
    }

    Cancellable after(Duration delay, Runnable action) {
        long timer = vertx.setTimer(delay.toMillis(), ignored -> action.run());
        return () -> vertx.cancelTimer(timer);
    }

    private Cancellable interruptibly(Lane lane, Executor threads, Runnable work) {
        FutureTask<Boolean> task = new FutureTask<>(work, true);
        try {
            threads.execute(() -> {
                try {
                    task.run();
                } finally {
                    slots.freeThread(lane);
                }
            });
        } catch (RuntimeException | Error noThread) {
            slots.freeThread(lane);
            throw noThread;
        }
        return () -> task.cancel(true);
    }
}
