package dev.sluice.metrics;

import dev.sluice.core.Core;
import dev.sluice.quarkus.SluiceSettings;
import dev.sluice.store.OutboxTable.Rejected;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;

/** The gauge of the outbox, where there is one. */
@Singleton
class OutboxMeters {

    void start(@Observes StartupEvent boot, SluiceSettings settings, Core core, MeterRegistry registry) {
        if (settings.postgres().outbox()) {
            Gauge.builder(
                            "sluice.outbox.invalid.rows",
                            () -> core.invalidRows.latest().map(Rejected::rows).orElse(0L))
                    .description("Rows of the outbox that have an error, and make no job")
                    .register(registry);
        }
    }
}
