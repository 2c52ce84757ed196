package dev.sluice.quarkus;

import dev.sluice.job.JobContext;
import dev.sluice.job.JobHandler;
import dev.sluice.job.Limits;
import dev.sluice.job.Payload;
import dev.sluice.job.Policy;
import dev.sluice.job.json.Json;
import dev.sluice.job.json.RawJson;
import dev.sluice.service.request.BuiltInType;
import io.quarkus.arc.InstanceHandle;
import io.smallrye.mutiny.Uni;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;

/** A {@link JobHandler} bean as the core sees it, with the Java type that its input is read as. */
public record Handler<I>(JobHandler<I, ?> bean, Type inputType) implements BuiltInType {
    static Handler<?> of(InstanceHandle<JobHandler<?, ?>> handle) {
        for (Type type : handle.getBean().getTypes()) {
            if (type instanceof ParameterizedType generic && generic.getRawType() == JobHandler.class) {
                return new Handler<>(handle.get(), generic.getActualTypeArguments()[0]);
            }
        }
        throw new IllegalStateException(
                "a JobHandler must name its input type: " + handle.getBean().getBeanClass());
    }

    public Uni<?> run(RawJson input, JobContext job) {
        return bean.run(read(input), job);
    }

    @Override
    public String name() {
        return bean.type();
    }

    @Override
    public Policy policy() {
        return new Policy(bean.timeout(), bean.attempts(), null, null);
    }

    @Override
    public Traits check(Payload payload) {
        I input = read(payload.input());
        if (payload.upload() == null) {
            bean.check(input);
        } else {
            bean.checkUpload(input);
        }
        return traitsOf(input);
    }

    @Override
    public Traits traits(RawJson input) {
        return traitsOf(read(input));
    }

    private Traits traitsOf(I input) {
        return new Traits(
                bean.key(input), Math.min(bean.resultBytes(input), Limits.UPLOAD_BYTES), bean.checkInQueue(input));
    }

    private I read(RawJson input) {
        return Json.readPart(input, inputType, "input");
    }
}
