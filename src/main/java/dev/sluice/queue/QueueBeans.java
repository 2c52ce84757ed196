package dev.sluice.queue;

import dev.sluice.job.QueueLimits;
import dev.sluice.job.Refusal;
import dev.sluice.queue.claim.Slots;
import dev.sluice.queue.ledger.LedgerRules;
import dev.sluice.queue.request.Submissions;
import dev.sluice.settings.Settings;
import io.quarkus.runtime.configuration.ConfigurationException;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.security.SecureRandom;
import java.util.Locale;
import java.util.SplittableRandom;

/** Makes the parts of the queue that follow from the settings. */
@Singleton
class QueueBeans {

    @Produces
    @Singleton
    LedgerRules rules(Settings settings, Submissions submissions) {
        // Seeded here, at run time: a static seed would be the same in every process of a native image.
        return new LedgerRules(
                defaults(settings.queue()), submissions, new SplittableRandom(new SecureRandom().nextLong()));
    }

    @Produces
    @Singleton
    Slots slots(Settings settings) {
        Settings.Lanes lanes = settings.lanes();
        int compute = lanes.compute().orElse(Runtime.getRuntime().availableProcessors());
        return new Slots(lanes.waiting(), compute, lanes.dedicated());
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
