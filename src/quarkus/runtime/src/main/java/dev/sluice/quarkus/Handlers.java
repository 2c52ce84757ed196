package dev.sluice.quarkus;

import dev.sluice.job.JobHandler;
import io.quarkus.arc.All;
import io.quarkus.arc.InstanceHandle;
import jakarta.inject.Singleton;
import java.util.List;

/** Every {@link JobHandler} bean. */
@Singleton
public class Handlers {
    private final List<Handler<?>> all;

    Handlers(@All List<InstanceHandle<JobHandler<?, ?>>> beans) {
        all = beans.stream().<Handler<?>>map(Handler::of).toList();
    }

    public List<Handler<?>> all() {
        return all;
    }
}
