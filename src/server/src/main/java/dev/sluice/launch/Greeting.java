package dev.sluice.launch;

import dev.sluice.settings.SluiceSettings;
import dev.sluice.storage.PostgresUrl;
import dev.sluice.storage.StoreChoice;
import io.quarkus.vertx.http.HttpServer;
import io.quarkus.vertx.http.HttpServerStart;
import io.quarkus.vertx.http.HttpsServerStart;
import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.event.ObservesAsync;
import org.jboss.logging.Logger;

/** What the log says once the service is listening: its address, its store and its dashboard. */
@Dependent
class Greeting {
    private static final Logger LOG = Logger.getLogger(Greeting.class);

    private final SluiceSettings settings;
    private final HttpServer server;
    private final StoreChoice stores;

    Greeting(SluiceSettings settings, HttpServer server, StoreChoice stores) {
        this.settings = settings;
        this.server = server;
        this.stores = stores;
    }

    void onHttp(@ObservesAsync HttpServerStart start) {
        greet("http", start.options().getHost(), server.getPort());
    }

    void onHttps(@ObservesAsync HttpsServerStart start) {
        greet("https", start.options().getHost(), server.getSecurePort());
    }

    private void greet(String scheme, String host, int port) {
        LOG.infof("Sluice %s is listening on %s", Arguments.VERSION, url(scheme, host, port));
        switch (stores.kind()) {
            case SQLITE ->
                LOG.infof(
                        "Store: sqlite, in %s",
                        settings.dataDir().toAbsolutePath().normalize());
            case POSTGRES ->
                LOG.infof(
                        "Store: postgres, at %s",
                        settings.postgres()
                                .url()
                                .flatMap(PostgresUrl::toJdbc)
                                .map(PostgresUrl::describe)
                                .orElse(""));
            case MEMORY -> LOG.warn("Store: memory, which loses its jobs at exit");
        }
        boolean everyAddress = host.equals("0.0.0.0") || host.equals("::");
        LOG.infof("Dashboard: %s/", url(scheme, everyAddress ? "localhost" : host, port));
    }

    private static String url(String scheme, String host, int port) {
        boolean bareIpv6 = host.contains(":") && !host.startsWith("[");
        return scheme + "://" + (bareIpv6 ? "[" + host + "]" : host) + ":" + port;
    }
}
