package dev.sluice.queue.request;

import dev.sluice.job.JobContext;
import dev.sluice.job.JobHandler;
import dev.sluice.job.Json;
import dev.sluice.job.Limits;
import dev.sluice.job.Payload;
import dev.sluice.job.QueueCheck;
import dev.sluice.job.RawJson;
import io.smallrye.mutiny.Uni;
import java.lang.reflect.Type;
import org.jspecify.annotations.Nullable;

/** A handler, and the Java type that its input is read as. */
public record JobType<I>(JobHandler<I, ?> handler, Type inputType) {

    /** What a handler says of an input before it is stored. */
    record Traits(@Nullable String key, int resultBytes, QueueCheck queueCheck) {
        static final Traits NONE = new Traits(null, 0, QueueCheck.NONE);
    }

    public Uni<?> run(RawJson input, JobContext job) {
        return handler.run(read(input), job);
    }

    /** Refuses a payload that could never run. */
    Traits check(Payload payload) {
        I input = read(payload.input());
        if (payload.upload() == null) {
            handler.check(input);
        } else {
            handler.checkUpload(input);
        }
        return traitsOf(input);
    }

    Traits traits(RawJson input) {
        return traitsOf(read(input));
    }

    private Traits traitsOf(I input) {
        return new Traits(
                handler.key(input),
                Math.min(handler.resultBytes(input), Limits.UPLOAD_BYTES),
                handler.checkInQueue(input));
    }

    private I read(RawJson input) {
        return Json.readPart(input, inputType, "input");
    }
}
