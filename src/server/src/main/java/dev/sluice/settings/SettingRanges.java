package dev.sluice.settings;

import io.quarkus.runtime.StartupEvent;
import io.quarkus.runtime.configuration.ConfigurationException;
import io.quarkus.runtime.configuration.DurationConverter;
import io.quarkus.runtime.configuration.MemorySize;
import jakarta.annotation.Priority;
import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.event.Observes;
import jakarta.interceptor.Interceptor;
import java.math.BigInteger;
import java.time.Duration;
import org.eclipse.microprofile.config.Config;

/** Stops the start at a number of {@link SluiceSettings} that makes no sense. */
@Dependent
public class SettingRanges {
    private final SluiceSettings settings;
    private final Config config;

    public SettingRanges(SluiceSettings settings, Config config) {
        this.settings = settings;
        this.config = config;
    }

    /** Runs first, so that nothing is opened or claimed under a wrong setting. */
    public void onStart(@Observes @Priority(Interceptor.Priority.PLATFORM_BEFORE) StartupEvent start) {
        within("sluice.lease", settings.lease(), "100ms", "1h");
        within("sluice.drain", settings.drain(), "0s", "24h");
        within("sluice.retention.succeeded", settings.retention().succeeded(), "0s", "36500d");
        within("sluice.retention.failed", settings.retention().failed(), "0s", "36500d");
        within("sluice.lanes.waiting", settings.lanes().waiting(), 1, 1_000_000);
        settings.lanes().compute().ifPresent(threads -> within("sluice.lanes.compute", threads, 1, 1_024));
        within("sluice.lanes.dedicated", settings.lanes().dedicated(), 1, 10_000);
        within("sluice.producers.max-count", settings.producers().maxCount(), 0, 1_000_000);
        sized("sluice.producers.max-bytes", settings.producers().maxBytes());
        settings.memory().maxBytes().ifPresent(size -> sized("sluice.memory.max-bytes", size));
    }

    public void within(String name, int value, int least, int most) {
        if (value < least || value > most) {
            throw outOfRange(name, least + " to " + most);
        }
    }

    private void within(String name, Duration value, String least, String most) {
        if (value.compareTo(DurationConverter.parseDuration(least)) < 0
                || value.compareTo(DurationConverter.parseDuration(most)) > 0) {
            throw outOfRange(name, least + " to " + most);
        }
    }

    private void sized(String name, MemorySize size) {
        BigInteger bytes = size.asBigInteger();
        if (bytes.signum() <= 0 || bytes.compareTo(BigInteger.ONE.shiftLeft(40)) > 0) {
            throw outOfRange(name, "1 byte to 1T");
        }
    }

    private ConfigurationException outOfRange(String name, String range) {
        return new ConfigurationException(
                name + " must be from " + range + ", not " + config.getValue(name, String.class));
    }
}
