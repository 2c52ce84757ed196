package dev.sluice.settings;

import io.quarkus.runtime.configuration.MemorySize;
import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;

/** The {@code sluice.*} settings of the store, the queue and the lanes. {@code docs/settings.md} explains each. */
@ConfigMapping(prefix = "sluice")
public interface SluiceSettings {
    enum StoreKind {
        SQLITE,
        MEMORY,
        POSTGRES
    }

    @WithDefault("sqlite")
    StoreKind store();

    @WithDefault("data")
    Path dataDir();

    Postgres postgres();

    Memory memory();

    Queue queue();

    Producers producers();

    Lanes lanes();

    @WithDefault("10s")
    Duration lease();

    @WithDefault("25s")
    Duration drain();

    Retention retention();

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

    interface Retention {
        @WithDefault("24h")
        Duration succeeded();

        @WithDefault("7d")
        Duration failed();
    }
}
