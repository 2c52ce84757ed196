package dev.sluice.quarkus;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.engine.Allowance;
import dev.sluice.engine.Caller;
import dev.sluice.service.Futures;
import io.smallrye.common.vertx.VertxContext;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;

/** The core's answers as {@code Uni}s. */
public final class Calls {
    private Calls() {}

    /**
     * Calls the core for each subscriber, whose cancel hangs up. The answer arrives on the subscriber's own event loop or the
     * worker pool. A request's context may hold its {@link Allowance}, under that class.
     */
    @SuppressWarnings("FutureReturnValueIgnored") // The emitter gets both ends.
    public static <T> Uni<T> ask(Function<Caller, CompletableFuture<T>> call) {
        return Uni.createFrom().emitter(emitter -> {
            Caller caller = current();
            AtomicBoolean over = new AtomicBoolean();
            emitter.onTermination(() -> {
                if (!over.getAndSet(true)) {
                    caller.hangUp();
                }
            });
            call.apply(caller).whenComplete((value, failure) -> {
                if (over.getAndSet(true)) {
                    return;
                }
                if (failure == null) {
                    emitter.complete(value);
                } else {
                    emitter.fail(Futures.cause(failure));
                }
            });
        });
    }

    private static Caller current() {
        Context context = Vertx.currentContext();
        if (context == null) {
            return new Caller(Infrastructure.getDefaultExecutor(), Allowance.ANY);
        }
        Allowance allowance = VertxContext.isDuplicatedContext(context) ? context.getLocal(Allowance.class) : null;
        return new Caller(
                step -> context.runOnContext(ignored -> step.run()), requireNonNullElse(allowance, Allowance.ANY));
    }
}
