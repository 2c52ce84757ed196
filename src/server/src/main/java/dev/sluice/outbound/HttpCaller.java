package dev.sluice.outbound;

import dev.sluice.job.JobFailure;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.subscription.UniEmitter;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import jakarta.inject.Singleton;
import java.net.InetAddress;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes one call: looks up the name, asks the guard, sends the request, and hands the response to a reader. */
@Singleton
class HttpCaller {
    private final Vertx vertx;
    private final NameResolver names;
    private final DestinationGuard guard;
    private final Sockets sockets;
    private final Pools pools;

    HttpCaller(Vertx vertx, NameResolver names, DestinationGuard guard, Sockets sockets, Pools pools) {
        this.vertx = vertx;
        this.names = names;
        this.guard = guard;
        this.sockets = sockets;
        this.pools = pools;
    }

    /** Answers on an event loop, and fails only with a {@link JobFailure}. Cancelling closes the connection. */
    <T> Uni<T> call(Request request, ResponseReader<T> reader) {
        return Uni.createFrom().emitter(emitter -> {
            Context loop = vertx.getOrCreateContext();
            Call<T> call = new Call<>(request, reader, loop);
            if (Context.isOnEventLoopThread()) {
                call.start(emitter);
            } else {
                loop.runOnContext(onLoop -> call.start(emitter));
            }
        });
    }

    private final class Call<T> {
        private final Request request;
        private final Destination destination;
        private final Exchange exchange;
        private final ResponseReader<T> reader;
        private final Context loop;

        Call(Request request, ResponseReader<T> reader, Context loop) {
            this.request = request;
            this.destination = request.destination();
            this.exchange = new Exchange(request, guard, sockets);
            this.reader = reader;
            this.loop = loop;
        }

        void start(UniEmitter<? super T> emitter) {
            Promise<Void> turn = sockets.enter(loop);
            Future<T> outcome = turn.future().compose(granted -> send());
            emitter.onTermination(() -> {
                if (!outcome.isComplete()) {
                    loop.runOnContext(cancelled -> {
                        exchange.abort();
                        turn.tryFail("the call was cancelled");
                    });
                }
            });
            outcome.onComplete(ended -> {
                sockets.leave(turn);
                if (ended.succeeded()) {
                    emitter.complete(ended.result());
                } else {
                    fail(emitter, ended.cause());
                }
            });
        }

        private void fail(UniEmitter<?> emitter, Throwable failure) {
            exchange.abort();
            JobFailure explained = explain(failure);
            // In a task of its own, or a long list of calls that each fail at once would overflow the stack.
            loop.runOnContext(later -> emitter.fail(explained));
        }

        private JobFailure explain(Throwable failure) {
            if (!exchange.wasConnected() && sockets.ranOut(failure)) {
                return JobFailure.shortage("Sluice is out of file descriptors; " + Sockets.ADVICE);
            }
            return pools.isProxied() && !exchange.wasConnected()
                    ? Failures.ofProxy(destination, failure)
                    : Failures.ofCall(destination, exchange.status(), failure);
        }

        private Future<T> send() {
            Future<List<InetAddress>> addresses = names.resolve(destination);
            // Behind a proxy, outside names often resolve nowhere else.
            return pools.isProxied()
                    ? addresses.otherwise(List.of()).compose(this::sendByProxy)
                    : addresses.compose(this::sendToFirst);
        }

        /** The proxy may choose any of the addresses. */
        private Future<T> sendByProxy(List<InetAddress> addresses) {
            addresses.forEach(this::judge);
            return sendBy(CallRoute.proxied(destination));
        }

        private Future<T> sendToFirst(List<InetAddress> addresses) {
            judge(addresses.get(0));
            Future<T> outcome = sendBy(CallRoute.direct(destination, addresses.get(0)));
            return addresses.size() == 1 || destination.secure()
                    ? outcome
                    : outcome.recover(failure -> sendToNext(addresses, failure));
        }

        /** A server often listens on only one of its name's addresses, such as IPv6 {@code localhost}. */
        private Future<T> sendToNext(List<InetAddress> addresses, Throwable failure) {
            List<InetAddress> others = addresses.stream()
                    .skip(1)
                    .filter(address -> objection(address) == null)
                    .toList();
            return others.isEmpty() || exchange.wasConnected() ? Future.failedFuture(failure) : sendToFirst(others);
        }

        private Future<T> sendBy(CallRoute route) {
            return pools.lend(
                    destination, route, client -> exchange.send(client, route).compose(reader::read));
        }

        private @Nullable String objection(InetAddress address) {
            return guard.objection(address, request.queueRules());
        }

        private void judge(InetAddress address) {
            String objection = objection(address);
            if (objection != null) {
                throw JobFailure.permanent(objection);
            }
        }
    }
}
