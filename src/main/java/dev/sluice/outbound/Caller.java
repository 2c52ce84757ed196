package dev.sluice.outbound;

import dev.sluice.job.JobFailure;
import io.netty.util.NetUtil;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.subscription.UniEmitter;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import jakarta.inject.Singleton;
import java.net.InetAddress;
import java.util.List;

/** Makes one call: looks up the name, asks the guard, sends the request, and hands the response to a reader. */
@Singleton
class Caller {
    private final Vertx vertx;
    private final Names names;
    private final DestinationGuard guard;
    private final Pools pools;

    Caller(Vertx vertx, Names names, DestinationGuard guard, Pools pools) {
        this.vertx = vertx;
        this.names = names;
        this.guard = guard;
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
        private final Destination destination;
        private final Exchange exchange;
        private final ResponseReader<T> reader;
        private final Context loop;

        Call(Request request, ResponseReader<T> reader, Context loop) {
            this.destination = request.destination();
            this.exchange = new Exchange(request, guard);
            this.reader = reader;
            this.loop = loop;
        }

        void start(UniEmitter<? super T> emitter) {
            Future<T> outcome = names.resolve(destination).compose(this::sendToFirst);
            emitter.onTermination(() -> {
                if (!outcome.isComplete()) {
                    loop.runOnContext(cancelled -> exchange.abort());
                }
            });
            outcome.onComplete(emitter::complete, failure -> {
                exchange.abort();
                // In a task of its own, or a long list of calls that each fail at once would overflow the stack.
                loop.runOnContext(later -> emitter.fail(Failures.ofCall(destination, failure)));
            });
        }

        private Future<T> sendToFirst(List<InetAddress> addresses) {
            String objection = guard.objection(addresses.get(0));
            if (objection != null) {
                return Future.failedFuture(JobFailure.permanent(objection));
            }
            String origin = origin(addresses.get(0));
            Future<T> outcome =
                    pools.lend(origin, client -> exchange.send(client, origin).compose(reader::read));
            return addresses.size() == 1 || destination.secure()
                    ? outcome
                    : outcome.recover(failure -> sendToNext(addresses, failure));
        }

        /** A server often listens on only one of its name's addresses, such as IPv6 {@code localhost}. */
        private Future<T> sendToNext(List<InetAddress> addresses, Throwable failure) {
            List<InetAddress> others = addresses.stream()
                    .skip(1)
                    .filter(address -> guard.objection(address) == null)
                    .toList();
            return others.isEmpty() || exchange.wasConnected() ? Future.failedFuture(failure) : sendToFirst(others);
        }

        /**
         * Plain HTTP connects to the very address that the guard saw. TLS must connect by name to check the certificate,
         * so there it is the exchange's check of the connected address that stops a name whose answer has changed.
         */
        private String origin(InetAddress address) {
            if (destination.secure() || destination.address() != null) {
                return destination.scheme() + destination.authority();
            }
            return destination.scheme()
                    + NetUtil.toSocketAddressString(NetUtil.toAddressString(address), destination.port());
        }
    }
}
