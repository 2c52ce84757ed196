package dev.sluice.consumer;

import dev.sluice.job.Lane;
import io.netty.channel.EventLoop;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.netty.util.concurrent.EventExecutor;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.subscription.Cancellable;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.core.impl.ContextInternal;
import io.vertx.core.impl.VertxInternal;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The threads of the three lanes. It gives a slot's thread back to {@link Slots} when the thread is really free. */
@Singleton
public class Lanes {
    private final ThreadFactory dedicated = new DefaultThreadFactory("sluice-dedicated", true);
    private final Executor compute;
    private final Vertx vertx;
    private final Slots slots;
    private final AtomicInteger turn = new AtomicInteger();
    private volatile List<ContextInternal> loops;

    Lanes(Vertx vertx, Slots slots) {
        this.vertx = vertx;
        this.slots = slots;
        compute = Executors.newFixedThreadPool(
                slots.size(Lane.COMPUTE), new DefaultThreadFactory("sluice-compute", true));
        VertxInternal internal = (VertxInternal) vertx;
        List<ContextInternal> all = new ArrayList<>();
        for (EventExecutor loop : internal.getEventLoopGroup()) {
            all.add(internal.createEventLoopContext(
                    (EventLoop) loop, null, Thread.currentThread().getContextClassLoader()));
        }
        loops = all;
    }

    /** Keeps jobs off the calling event loop, unless it is the only one. */
    public void spareThisLoop() {
        List<ContextInternal> others = loops.stream()
                .filter(loop -> !loop.nettyEventLoop().inEventLoop())
                .toList();
        if (!others.isEmpty()) {
            loops = others;
        }
    }

    /** Jobs of one key share a loop: they mostly share connections, and one on another loop costs a hop each way. */
    Context loopFor(@Nullable String key) {
        List<ContextInternal> choice = loops;
        return choice.get(Math.floorMod(key == null ? turn.getAndIncrement() : key.hashCode(), choice.size()));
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
