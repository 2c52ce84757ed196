package dev.sluice.launch;

import dev.sluice.settings.Settings;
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

    private final Settings settings;
    private final HttpServer server;

    Greeting(Settings settings, HttpServer server) {
        this.settings = settings;
        this.server = server;
    }

    void onHttp(@ObservesAsync HttpServerStart start) {
        greet("http", start.options().getHost(), server.getPort());
    }

    void onHttps(@ObservesAsync HttpsServerStart start) {
        greet("https", start.options().getHost(), server.getSecurePort());
    }

    private void greet(String scheme, String host, int port) {
        LOG.infof("Sluice %s is listening on %s", Arguments.VERSION, url(scheme, host, port));
        switch (settings.store()) {
            case SQLITE ->
                LOG.infof(
                        "Store: sqlite, in %s",
                        settings.dataDir().toAbsolutePath().normalize());
            case POSTGRES ->
                LOG.infof(
                        "Store: postgres, at %s",
                        database(settings.postgres().url().orElse("")));
            case MEMORY -> LOG.warn("Store: memory, which loses its jobs at exit");
        }
        boolean everyAddress = host.equals("0.0.0.0") || host.equals("::");
        LOG.infof("Dashboard: %s/", url(scheme, everyAddress ? "localhost" : host, port));
    }

    /** A JDBC URL without the parts that can hold a password. */
    static String database(String url) {
        return url.replaceFirst("\\?.*", "").replaceFirst("^jdbc:postgresql:(//)?(.*@)?", "");
    }

    private static String url(String scheme, String host, int port) {
        boolean bareIpv6 = host.contains(":") && !host.startsWith("[");
        return scheme + "://" + (bareIpv6 ? "[" + host + "]" : host) + ":" + port;
    }
}
