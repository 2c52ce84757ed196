package dev.sluice.queue.request;

import dev.sluice.job.JobHandler;
import dev.sluice.job.Names;
import io.quarkus.arc.All;
import io.quarkus.arc.InstanceHandle;
import io.quarkus.runtime.configuration.ConfigurationException;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Every {@link JobHandler} bean, by the name of its type. */
@Singleton
public class JobTypes {
    private final Map<String, JobType<?>> types = new TreeMap<>();

    @Inject
    JobTypes(@All List<InstanceHandle<JobHandler<?, ?>>> beans) {
        this(beans.stream()
                .<JobType<?>>map(bean ->
                        new JobType<>(bean.get(), inputType(bean.getBean().getTypes())))
                .toArray(JobType<?>[]::new));
    }

    public JobTypes(JobType<?>... all) {
        for (JobType<?> type : all) {
            String name = type.handler().type();
            if (!Names.isUsual(name) || types.put(name, type) != null) {
                throw new ConfigurationException(
                        "the job type \"" + name + "\" must be a name that no other handler has,"
                                + " of letters, digits, dots, hyphens or underscores");
            }
        }
    }

    public List<String> names() {
        return List.copyOf(types.keySet());
    }

    public Optional<JobType<?>> find(String name) {
        return Optional.ofNullable(types.get(name));
    }

    private static Type inputType(Set<Type> beanTypes) {
        for (Type type : beanTypes) {
            if (type instanceof ParameterizedType generic && generic.getRawType() == JobHandler.class) {
                return generic.getActualTypeArguments()[0];
            }
        }
        throw new IllegalStateException("a JobHandler must name its input type: " + beanTypes);
    }
}
