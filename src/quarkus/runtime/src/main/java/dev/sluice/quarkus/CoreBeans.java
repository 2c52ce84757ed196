package dev.sluice.quarkus;

import dev.sluice.core.Core;
import dev.sluice.engine.Engine;
import dev.sluice.engine.state.Environment;
import dev.sluice.job.QueueLimits;
import dev.sluice.job.Refusal;
import dev.sluice.message.Messages;
import dev.sluice.outbox.InvalidRows;
import dev.sluice.schedule.Schedules;
import dev.sluice.service.Batches;
import dev.sluice.service.BulkActions;
import dev.sluice.service.FullPlaces;
import dev.sluice.service.Jobs;
import dev.sluice.service.Keys;
import dev.sluice.service.QueueObserver;
import dev.sluice.service.Queues;
import dev.sluice.service.Reader;
import dev.sluice.service.Tracing;
import dev.sluice.service.request.Submissions;
import dev.sluice.store.JobStore;
import dev.sluice.worker.Claims;
import dev.sluice.worker.Types;
import dev.sluice.worker.WaitReasons;
import dev.sluice.worker.Workers;
import io.quarkus.arc.All;
import io.quarkus.arc.DefaultBean;
import io.quarkus.runtime.configuration.ConfigurationException;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Locale;

/** Makes the core from the settings, and its services into beans. */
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
    JobStore store(Core core) {
        return core.store;
    }

    @Produces
    @Singleton
    Environment environment(Core core) {
        return core.environment;
    }

    @Produces
    @Singleton
    Engine engine(Core core) {
        return core.engine;
    }

    @Produces
    @Singleton
    Reader reader(Core core) {
        return core.reader;
    }

    @Produces
    @Singleton
    Submissions submissions(Core core) {
        return core.submissions;
    }

    @Produces
    @Singleton
    Jobs jobs(Core core) {
        return core.jobs;
    }

    @Produces
    @Singleton
    Batches batches(Core core) {
        return core.batches;
    }

    @Produces
    @Singleton
    BulkActions bulk(Core core) {
        return core.bulk;
    }

    @Produces
    @Singleton
    Queues queues(Core core) {
        return core.queues;
    }

    @Produces
    @Singleton
    Keys keys(Core core) {
        return core.keys;
    }

    @Produces
    @Singleton
    Schedules schedules(Core core) {
        return core.schedules;
    }

    @Produces
    @Singleton
    Types types(Core core) {
        return core.types;
    }

    @Produces
    @Singleton
    Claims claims(Core core) {
        return core.claims;
    }

    @Produces
    @Singleton
    Workers workers(Core core) {
        return core.workers;
    }

    @Produces
    @Singleton
    Messages messages(Core core) {
        return core.messages;
    }

    @Produces
    @Singleton
    WaitReasons waitReasons(Core core) {
        return core.waitReasons;
    }

    @Produces
    @Singleton
    FullPlaces fullPlaces(Core core) {
        return core.fullPlaces;
    }

    @Produces
    @Singleton
    InvalidRows invalidRows(Core core) {
        return core.invalidRows;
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
