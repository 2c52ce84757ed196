package dev.sluice.inprocess;

import dev.sluice.job.JobContext;
import dev.sluice.job.JobFailure;
import dev.sluice.job.JobHandler;
import dev.sluice.job.Lane;
import dev.sluice.job.Limits;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.io.IOException;

/** A job type that goes wrong in the way that its input names. It has one bean for each lane. */
abstract class FaultyHandler implements JobHandler<FaultyHandler.Fault, Object> {
    enum Fault {
        NONE,
        THROWS,
        FAILS,
        RETURNS_NULL,
        OVERFLOWS,
        NEVER_COMPLETES,
        FAILS_FOR_GOOD,
        LARGEST_RESULT,
        TOO_LARGE_RESULT,
        UNWRITABLE_RESULT
    }

    private final Lane lane;

    FaultyHandler(Lane lane) {
        this.lane = lane;
    }

    @Override
    public String type() {
        return "faulty-" + lane.label();
    }

    @Override
    public Lane lane() {
        return lane;
    }

    @Override
    public Uni<Object> run(Fault fault, JobContext job) {
        return switch (fault) {
            case NONE -> Uni.createFrom().item("fine");
            case THROWS -> throw new IllegalStateException("thrown");
            case FAILS -> Uni.createFrom().failure(new IOException("failed"));
            case RETURNS_NULL -> null;
            case OVERFLOWS -> run(fault, job);
            case NEVER_COMPLETES -> Uni.createFrom().nothing();
            case FAILS_FOR_GOOD -> throw JobFailure.permanent("no use");
            // As JSON, a text gains its two quotes.
            case LARGEST_RESULT -> Uni.createFrom().item("x".repeat(Limits.RESULT_BYTES - 2));
            case TOO_LARGE_RESULT -> Uni.createFrom().item("x".repeat(Limits.RESULT_BYTES - 1));
            case UNWRITABLE_RESULT -> Uni.createFrom().item(new Object());
        };
    }

    @Singleton
    static class OnTheEventLoop extends FaultyHandler {
        OnTheEventLoop() {
            super(Lane.WAITING);
        }
    }

    @Singleton
    static class OnThePool extends FaultyHandler {
        OnThePool() {
            super(Lane.COMPUTE);
        }
    }

    @Singleton
    static class OnItsOwnThread extends FaultyHandler {
        OnItsOwnThread() {
            super(Lane.DEDICATED);
        }
    }
}
