package dev.sluice.launch;

import dev.sluice.access.AccessTokens;
import dev.sluice.settings.ServerSettings;
import dev.sluice.settings.SettingRanges;
import io.quarkus.runtime.StartupEvent;
import io.quarkus.runtime.configuration.ConfigurationException;
import io.smallrye.config.ConfigValue;
import io.smallrye.config.EnvConfigSource;
import io.smallrye.config.SmallRyeConfig;
import jakarta.annotation.Priority;
import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.event.Observes;
import jakarta.interceptor.Interceptor;
import java.net.InetAddress;
import java.net.UnknownHostException;
import org.eclipse.microprofile.config.spi.ConfigSource;

/**
 * Stops the start at a setting that has the right type but makes no sense. Settings with rules of their own, such as
 * the queue's and the guard's, are checked by the packages that read them.
 */
@Dependent
class SettingsCheck {
    private final ServerSettings settings;
    private final SettingRanges ranges;
    private final SmallRyeConfig config;

    SettingsCheck(ServerSettings settings, SettingRanges ranges, SmallRyeConfig config) {
        this.ranges = ranges;
        this.settings = settings;
        this.config = config;
    }

    /** Runs first, so that nothing is opened, claimed or listened on under a wrong setting. */
    void onStart(@Observes @Priority(Interceptor.Priority.PLATFORM_BEFORE) StartupEvent start) {
        checkVariables();
        checkExpressions();
        ranges.within("quarkus.http.port", config.getValue("quarkus.http.port", int.class), 0, 65_535);
        checkFlag("sluice.insecure");
        checkFlag("sluice.postgres.outbox");
        checkAccess();
    }

    /** SmallRye Config refuses an unknown property, but lets an unknown environment variable pass. */
    private void checkVariables() {
        for (ConfigSource environment : config.getConfigSources(EnvConfigSource.class)) {
            environment.getProperties().forEach((variable, value) -> {
                if (KnownSettings.isStray(variable, value)) {
                    throw new ConfigurationException(KnownSettings.unknownVariable(variable));
                }
            });
        }
    }

    /** An optional setting whose expression fails reads as absent, which for the token would open the service. */
    private void checkExpressions() {
        for (String name : config.getPropertyNames()) {
            if (name.startsWith("sluice.")) {
                ConfigValue value = config.getConfigValue(name);
                if (value.getValue() == null && value.getSourceName() != null) {
                    throw new ConfigurationException(KnownSettings.unexpanded(name));
                }
            }
        }
    }

    /** The converter reads every word that it does not know as false. */
    private void checkFlag(String name) {
        if (!config.getValue(name, boolean.class) && !written(name).strip().matches("(?i)false|no|n|off|0")) {
            throw new ConfigurationException(KnownSettings.unreadable(name, written(name)));
        }
    }

    private void checkAccess() {
        checkTokensQueues();
        AccessTokens tokens = new AccessTokens(settings);
        String host = written("quarkus.http.host");
        if (!address(host).isLoopbackAddress() && tokens.isEmpty() && !settings.insecure()) {
            throw new ConfigurationException("quarkus.http.host is " + host + ", which other machines can reach;"
                    + " set sluice.token, or sluice.insecure=true to let them all submit jobs");
        }
    }

    /** An empty list reads as absent, which would open every queue to the token. */
    private void checkTokensQueues() {
        settings.tokens().forEach((name, token) -> {
            String setting = "sluice.tokens." + name + ".queues";
            if (token.queues().isEmpty() && config.getConfigValue(setting).getSourceName() != null) {
                throw new ConfigurationException(setting + " is empty; name its queues, or leave it out for all");
            }
        });
    }

    private static InetAddress address(String host) {
        try {
            return InetAddress.getByName(host);
        } catch (UnknownHostException e) {
            throw new ConfigurationException(KnownSettings.unreadable("quarkus.http.host", host), e);
        }
    }

    private String written(String name) {
        return config.getValue(name, String.class);
    }
}
