package dev.sluice.settings;

import io.quarkus.runtime.configuration.MemorySize;
import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;

/** Every {@code sluice.*} setting. {@code docs/settings.md} explains each. */
@ConfigMapping(prefix = "sluice")
public interface Settings {

    enum StoreKind {
        SQLITE,
        MEMORY,
        POSTGRES
    }

    @WithDefault("sqlite")
    StoreKind store();

    @WithDefault("data")
    Path dataDir();

    Optional<Path> config();

    Postgres postgres();

    Memory memory();

    Queue queue();

    Producers producers();

    Lanes lanes();

    Optional<String> token();

    Map<String, NamedToken> tokens();

    @WithDefault("false")
    boolean insecure();

    Optional<List<String>> signingSecrets();

    @WithDefault("/")
    String basePath();

    Outbound outbound();

    Map<String, List<String>> commands();

    @WithDefault("10s")
    Duration lease();

    @WithDefault("25s")
    Duration drain();

    Retention retention();

    Sqs sqs();

    /** The secret and the scopes are required, which {@code AccessTokens} says in better words than the mapping. */
    interface NamedToken {
        Optional<String> secret();

        Optional<List<String>> scopes();

        Optional<List<String>> queues();
    }

    interface Postgres {
        Optional<String> url();

        Optional<String> user();

        Optional<String> password();

        Optional<String> schema();

        @WithDefault("false")
        boolean outbox();
    }

    interface Memory {
        /** A quarter of the heap when absent. */
        Optional<MemorySize> maxBytes();
    }

    interface Queue {
        @WithDefault("10000")
        int capacity();

        @WithDefault("wait")
        String whenFull();

        @WithDefault("10s")
        Duration maxWait();

        @WithDefault("1000")
        int concurrency();

        @WithDefault("100")
        int keyConcurrency();

        OptionalInt keyCapacity();

        OptionalDouble rate();
    }

    /** The bound on submits that wait for room. */
    interface Producers {
        @WithDefault("10000")
        int maxCount();

        @WithDefault("32M")
        MemorySize maxBytes();
    }

    interface Lanes {
        @WithDefault("10000")
        int waiting();

        /** The number of cores when absent. */
        OptionalInt compute();

        @WithDefault("16")
        int dedicated();
    }

    interface Outbound {
        Optional<List<String>> deny();

        Optional<List<String>> allow();

        /** PEM files of certificates to trust beside the JDK's. */
        Optional<List<Path>> trustedCertificates();

        Optional<String> proxy();
    }

    interface Retention {
        @WithDefault("24h")
        Duration succeeded();

        @WithDefault("7d")
        Duration failed();
    }

    interface Sqs {
        Optional<String> account();
    }
}
