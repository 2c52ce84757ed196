package dev.sluice.worker;

import io.netty.channel.EventLoop;
import io.netty.util.concurrent.EventExecutor;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.core.impl.ContextInternal;
import io.vertx.core.impl.VertxInternal;
import io.vertx.ext.web.Route;
import io.vertx.ext.web.Router;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The event loops that jobs run on: all but the server's, so that a busy lane delays no submit and no probe. */
@Singleton
class Loops {
    private volatile List<ContextInternal> loops;
    /** Touched by the consumer alone. */
    private int turn;

    Loops(Vertx vertx) {
        VertxInternal internal = (VertxInternal) vertx;
        List<ContextInternal> all = new ArrayList<>();
        for (EventExecutor loop : internal.getEventLoopGroup()) {
            all.add(internal.createEventLoopContext((EventLoop) loop, null, Loops.class.getClassLoader()));
        }
        loops = all;
    }

    /** Jobs of one key share a loop: they mostly share connections, and one on another loop costs a hop each way. */
    Context forKey(@Nullable String key) {
        List<ContextInternal> choice = loops;
        return choice.get(Math.floorMod(key == null ? turn++ : key.hashCode(), choice.size()));
    }

    /** Only a request shows which loop the server was given. */
    void spareTheServersLoop(@Observes Router router) {
        Route once = router.route().order(Integer.MIN_VALUE);
        once.handler(request -> {
            List<ContextInternal> others = loops.stream()
                    .filter(loop -> !loop.nettyEventLoop().inEventLoop())
                    .toList();
            if (!others.isEmpty()) {
                loops = others;
            }
            // The router does not always find a route to remove among others of the same order.
            once.disable();
            request.next();
        });
    }
}
