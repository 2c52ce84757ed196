package dev.sluice.blackbox.harness;

import dev.sluice.testkit.Store;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/**
 * Services with default settings that last as long as the test JVM, to spare each class a start. A test keeps to
 * queues of its own, and never signals or closes them.
 */
public final class Shared {

    // Guarded by the class.
    private static final Map<Store, List<Service>> REPLICAS = new EnumMap<>(Store.class);

    private Shared() {}

    public static Client service(Store store) {
        return replicas(store).get(0).awaitReady();
    }

    /** A second replica on PostgreSQL. The other stores have only the one. */
    public static Client replica(Store store) {
        List<Service> replicas = replicas(store);
        return replicas.get(replicas.size() - 1).awaitReady();
    }

    private static synchronized List<Service> replicas(Store store) {
        return REPLICAS.computeIfAbsent(store, first -> {
            Setup setup = Service.on(store).heap("384m");
            return store == Store.POSTGRES ? List.of(setup.launch(), setup.launch()) : List.of(setup.launch());
        });
    }
}
