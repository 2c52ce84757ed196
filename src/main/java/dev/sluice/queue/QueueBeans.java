package dev.sluice.queue;

import dev.sluice.engine.Engine;
import dev.sluice.engine.EngineThread;
import dev.sluice.engine.state.Environment;
import dev.sluice.job.Limits;
import dev.sluice.job.QueueLimits;
import dev.sluice.job.Refusal;
import dev.sluice.queue.lane.Slots;
import dev.sluice.queue.request.CallbackJobs;
import dev.sluice.queue.request.JobTypes;
import dev.sluice.settings.Descriptors;
import dev.sluice.settings.Settings;
import dev.sluice.store.JobStore;
import io.quarkus.runtime.configuration.ConfigurationException;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.security.SecureRandom;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;

/** Makes the parts of the queue that follow from the settings. */
@Singleton
class QueueBeans {

    @Produces
    @Singleton
    Environment environment(Settings settings, JobTypes types) {
        // Seeded here, at run time: a static seed would be the same in every process of a native image.
        SecureRandom secrets = new SecureRandom();
        return new Environment(
                UUID.randomUUID().toString(),
                defaults(settings.queue()),
                types.names(),
                new CallbackJobs(types),
                new SplittableRandom(secrets.nextLong()),
                secrets,
                new AtomicLong());
    }

    @Produces
    @Singleton
    Engine engine(Settings settings, JobStore store, Environment environment) {
        Settings.Producers producers = settings.producers();
        return new Engine(
                store,
                environment,
                new Engine.Bounds(producers.maxCount(), producers.maxBytes().asLongValue(), Limits.POLLS),
                System::nanoTime);
    }

    @Produces
    @Singleton
    EngineThread engineThread(Engine engine) {
        return new EngineThread(engine);
    }

    @Produces
    @Singleton
    Slots slots(Settings settings, Descriptors descriptors) {
        Settings.Lanes lanes = settings.lanes();
        int compute = lanes.compute().orElse(Runtime.getRuntime().availableProcessors());
        // A job that cannot have a socket waits in its queue, where its time-out does not run.
        return new Slots(Math.min(lanes.waiting(), descriptors.forCalls()), compute, lanes.dedicated());
    }

    private static QueueLimits defaults(Settings.Queue queue) {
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
