package dev.sluice.launch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.settings.ServerSettings;
import dev.sluice.settings.SettingRanges;
import dev.sluice.settings.SluiceSettings;
import io.quarkus.runtime.StartupEvent;
import io.smallrye.config.PropertiesConfigSource;
import io.smallrye.config.SmallRyeConfig;
import io.smallrye.config.SmallRyeConfigBuilder;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsCheckTest {
    private static final Map<String, String> SHOP =
            Map.of("sluice.tokens.shop.secret", "hunter2", "sluice.tokens.shop.scopes", "submit, read");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sluice.store               | redis     | must be one of sqlite, memory, postgres, not "redis"
            sluice.lease               | soon      | must be a duration such as 250ms, 30s, 5m, 2h or 7d, not "soon"
            sluice.lease               | ''        | is empty; give it a value or leave it out
            sluice.lease               | 0s        | must be from 100ms to 1h, not 0s
            sluice.drain               | -1s       | must be from 0s to 24h, not -1s
            sluice.retention.succeeded | -1h       | must be from 0s to 36500d, not -1h
            sluice.retention.failed    | 99999999d | must be from 0s to 36500d, not 99999999d
            sluice.lanes.waiting       | 0         | must be from 1 to 1000000, not 0
            sluice.lanes.compute       | 0         | must be from 1 to 1024, not 0
            sluice.lanes.compute       | two       | must be a whole number, not "two"
            sluice.lanes.dedicated     | -3        | must be from 1 to 10000, not -3
            sluice.producers.max-count | -1        | must be from 0 to 1000000, not -1
            sluice.producers.max-bytes | 9Z        | must be from 1 byte to 1T, not 9Z
            sluice.memory.max-bytes    | 0         | must be from 1 byte to 1T, not 0
            sluice.memory.max-bytes    | lots      | must be a size such as 512K, 32M or 1G, not "lots"
            sluice.queue.rate          | fast      | must be a number, not "fast"
            sluice.insecure            | ture      | must be true or false, not "ture"
            sluice.leese               | 5s        | is not a setting; did you mean sluice.lease?
            quarkus.http.port          | 70000     | must be from 0 to 65535, not 70000
            """)
    void aWrongSettingIsNamedWithItsMend(String name, String value, String mend) {
        assertThat(complaint(Map.of(name, value))).isEqualTo("Sluice cannot start: " + name + " " + mend);
    }

    @ParameterizedTest
    @ValueSource(strings = {"hunter2\n", " hunter2", "hunter2${nothing}"})
    void aTokenThatCannotWorkIsRefusedWithoutBeingShown(String token) {
        assertThat(complaint(Map.of("sluice.token", token)))
                .startsWith("Sluice cannot start: sluice.token")
                .doesNotContain("hunter2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"127.0.0.1", "127.0.0.2", "::1", "localhost"})
    void loopbackNeedsNoToken(String host) {
        assertThat(complaint(Map.of("quarkus.http.host", host))).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"0.0.0.0", "::", "192.0.2.1"})
    void anyOtherHostNeedsATokenOrLeaveToGoWithout(String host) {
        assertThat(complaint(Map.of("quarkus.http.host", host))).contains("set sluice.token");
        assertThat(complaint(Map.of("quarkus.http.host", host, "sluice.token", "")))
                .contains("set sluice.token");
        assertThat(complaint(Map.of("quarkus.http.host", host, "sluice.token", "hunter2")))
                .isEmpty();
        assertThat(complaint(Map.of("quarkus.http.host", host, "sluice.insecure", "true")))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sluice.tokens.shop.secret | ''         | sluice.tokens.shop.secret is required
            sluice.tokens.shop.secret | 'hunter2 ' | sluice.tokens.shop.secret has a line break, or a space at one end
            sluice.tokens.shop.scopes | ''         | sluice.tokens.shop.scopes is required; the scopes are read, submit
            sluice.tokens.shop.scopes | read,write | sluice.tokens.shop.scopes has the unknown scope "write"
            sluice.tokens.shop.queues | ''         | sluice.tokens.shop.queues is empty
            sluice.tokens.shop.queues | ','        | sluice.tokens.shop.queues is empty
            sluice.tokens.shop.queues | ${nothing} | sluice.tokens.shop.queues holds a ${...} that names nothing
            sluice.tokens.shop.queues | orders-*   | sluice.tokens.shop.queues has "orders-*" for a name
            sluice.tokens.shop.queue  | orders     | sluice.tokens.shop.queue is not a setting; did you mean sluice.tokens.NAME.queues?
            sluice.token              | hunter2    | the tokens sluice and shop have the same secret
            """)
    void aNamedTokenThatWouldNotDoAsMeantIsRefused(String name, String value, String mistake) {
        var written = new HashMap<>(SHOP);
        written.put(name, value);

        assertThat(complaint(written))
                .startsWith("Sluice cannot start: " + mistake)
                .doesNotContain("hunter2");
    }

    @Test
    void aNamedTokenIsEnoughToListenBeyondLoopback() {
        var written = new HashMap<>(SHOP);
        written.put("quarkus.http.host", "0.0.0.0");

        assertThat(complaint(written)).isEmpty();
    }

    @Test
    void aBugKeepsItsStackTrace() {
        assertThat(report(new IllegalStateException("unforeseen"))).contains("unforeseen", "\tat ");
    }

    private static String complaint(Map<String, String> written) {
        try {
            SmallRyeConfig config = new SmallRyeConfigBuilder()
                    .addDefaultInterceptors()
                    .addDiscoveredConverters()
                    .withDefaultValues(Map.of("quarkus.http.host", "127.0.0.1", "quarkus.http.port", "8080"))
                    .withSources(new PropertiesConfigSource(written, "test", 100))
                    .withMapping(ServerSettings.class)
                    .withMapping(SluiceSettings.class)
                    .build();
            var ranges = new SettingRanges(config.getConfigMapping(SluiceSettings.class), config);
            ranges.onStart(new StartupEvent());
            new SettingsCheck(config.getConfigMapping(ServerSettings.class), ranges, config)
                    .onStart(new StartupEvent());
            return "";
        } catch (RuntimeException e) {
            return report(e);
        }
    }

    private static String report(Throwable failure) {
        var printed = new ByteArrayOutputStream();
        StartFailure.report(failure, 1, System.out, new PrintStream(printed, true, StandardCharsets.UTF_8));
        return printed.toString(StandardCharsets.UTF_8).strip();
    }
}
