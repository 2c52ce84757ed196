package dev.sluice.api;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.MaxMessagesRecvByteBufAllocator;
import io.netty.channel.SingleThreadEventLoop;
import io.netty.util.concurrent.EventExecutor;
import io.vertx.core.Vertx;
import io.vertx.core.impl.VertxInternal;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** The sockets that accept callers. Vert.x hands none out, but the event loop that accepts on them does. */
final class Listeners {
    /** So few that a pause takes hold before the descriptors that were kept free are gone. */
    private static final int ACCEPTS_AT_ONCE = 4;

    private final Set<Channel> sockets = new CopyOnWriteArraySet<>();

    /** Puts a handler ahead of Vert.x's on each that has none yet. */
    void intercept(Vertx vertx, Supplier<ChannelHandler> handler) {
        for (EventExecutor loop : ((VertxInternal) vertx).getAcceptorEventLoopGroup()) {
            loop.execute(() -> ((SingleThreadEventLoop) loop)
                    .registeredChannelsIterator()
                    .forEachRemaining(socket -> {
                        if (sockets.add(socket)) {
                            socket.config()
                                    .<MaxMessagesRecvByteBufAllocator>getRecvByteBufAllocator()
                                    .maxMessagesPerRead(ACCEPTS_AT_ONCE);
                            socket.pipeline().addFirst(handler.get());
                        }
                    }));
        }
    }

    /** While they are paused, new callers wait in the kernel's backlog. */
    void pause(boolean paused) {
        sockets.forEach(socket -> socket.config().setAutoRead(!paused));
    }

    /** False if there is no socket yet, and so nothing was planned. */
    @SuppressWarnings("FutureReturnValueIgnored") // Nobody waits for the task.
    boolean schedule(Runnable task, long nanos) {
        Optional<Channel> any = sockets.stream().findAny();
        any.ifPresent(socket -> socket.eventLoop().schedule(task, nanos, TimeUnit.NANOSECONDS));
        return any.isPresent();
    }
}
