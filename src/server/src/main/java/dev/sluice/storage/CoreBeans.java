package dev.sluice.storage;

import dev.sluice.consumer.ConsumerLimits;
import dev.sluice.core.Core;
import dev.sluice.engine.Engine;
import dev.sluice.job.QueueLimits;
import dev.sluice.job.Refusal;
import dev.sluice.quarkus.Handlers;
import dev.sluice.service.QueueObserver;
import dev.sluice.service.Tracing;
import dev.sluice.settings.SluiceSettings;
import io.quarkus.arc.All;
import io.quarkus.arc.DefaultBean;
import io.quarkus.runtime.configuration.ConfigurationException;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Locale;

/** Makes the core from the settings. */
@Singleton
class CoreBeans {

    @Produces
    @Singleton
    @DefaultBean
    Tracing tracing() {
        return Tracing.OFF;
    }

    @Produces
    @Singleton
    Core core(
            StoreChoice stores,
            SluiceSettings settings,
            Handlers handlers,
            Tracing tracing,
            @All List<QueueObserver> observers) {
        Core.Options options = new Core.Options(
                defaults(settings.queue()),
                new Engine.Bounds(
                        settings.producers().maxCount(),
                        settings.producers().maxBytes().asLongValue()),
                settings.retention().succeeded(),
                settings.retention().failed(),
                settings.lease(),
                settings.postgres().outbox());
        return new Core(stores.open(), options, handlers.all(), tracing, observers);
    }

    @Produces
    @Singleton
    ConsumerLimits consumerLimits(SluiceSettings settings) {
        return new ConsumerLimits(
                settings.lanes().waiting(),
                settings.lanes().compute().orElse(Runtime.getRuntime().availableProcessors()),
                settings.lanes().dedicated(),
                settings.producers().maxCount());
    }

    private static QueueLimits defaults(SluiceSettings.Queue queue) {
        try {
            return new QueueLimits(
                    queue.capacity(),
                    QueueLimits.WhenFull.of(queue.whenFull()),
                    queue.maxWait(),
                    queue.concurrency(),
                    queue.keyConcurrency(),
                    queue.keyCapacity().isPresent() ? queue.keyCapacity().getAsInt() : null,
                    queue.rate().isPresent() ? queue.rate().getAsDouble() : null);
        } catch (Refusal wrong) {
            // The message begins with the field, and a setting is that field's name with hyphens.
            String[] fieldAndRest = wrong.getMessage().split(" ", 2);
            String setting = fieldAndRest[0].replaceAll("([A-Z])", "-$1").toLowerCase(Locale.ROOT);
            throw new ConfigurationException("sluice.queue." + setting + " " + fieldAndRest[1]);
        }
    }
}
