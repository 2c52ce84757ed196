package dev.sluice.queue.request;

import dev.sluice.job.JobContext;
import dev.sluice.job.JobHandler;
import dev.sluice.job.Json;
import dev.sluice.job.Payload;
import dev.sluice.job.RawJson;
import io.smallrye.mutiny.Uni;
import java.lang.reflect.Type;
import org.jspecify.annotations.Nullable;

/** A handler, and the Java type that its input is read as. */
public record JobType<I>(JobHandler<I, ?> handler, Type inputType) {

    public Uni<?> run(RawJson input, JobContext job) {
        return handler.run(read(input), job);
    }

    /** Refuses a payload that could never run, and gives the key that the handler proposes for it. */
    @Nullable
    String check(Payload payload) {
        I input = read(payload.input());
        if (payload.upload() == null) {
            handler.check(input);
        } else {
            handler.checkUpload(input);
        }
        return handler.key(input);
    }

    @Nullable
    String key(RawJson input) {
        return handler.key(read(input));
    }

    private I read(RawJson input) {
        return Json.read(input.bytes(), inputType, "input");
    }
}
