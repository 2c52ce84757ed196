package dev.sluice.inprocess;

import io.quarkus.test.junit.QuarkusTestProfile;
import java.util.Map;

/** The service in the tests' own process, with bounds that a test can reach. Classes that share it share one boot. */
public class SmallService implements QuarkusTestProfile {
    static final int THREADS = 2;

    @Override
    public Map<String, String> getConfigOverrides() {
        return Map.of(
                "quarkus.http.test-port", "0",
                "sluice.store", "memory",
                "sluice.data-dir", "target/in-process-data",
                "sluice.drain", "1s",
                "sluice.queue.capacity", "50",
                "sluice.queue.max-wait", "1h",
                "sluice.lanes.compute", String.valueOf(THREADS),
                "sluice.lanes.dedicated", String.valueOf(THREADS));
    }
}
