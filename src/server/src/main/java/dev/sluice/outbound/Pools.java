package dev.sluice.outbound;

import dev.sluice.settings.ServerSettings;
import dev.sluice.settings.SluiceSettings;
import io.quarkus.rest.client.reactive.QuarkusRestClientBuilder;
import io.quarkus.runtime.Startup;
import io.vertx.core.Future;
import io.vertx.core.net.ProxyOptions;
import io.vertx.core.net.TrustOptions;
import jakarta.inject.Singleton;
import jakarta.ws.rs.client.ClientRequestContext;
import jakarta.ws.rs.client.ClientRequestFilter;
import java.net.URI;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jboss.resteasy.reactive.client.api.QuarkusRestClientProperties;
import org.jspecify.annotations.Nullable;

/**
 * The REST clients and their connections. Vert.x allocates a pool's full size for each server that it talks to, so one
 * pool wide enough for thousands of calls to one server would run out of memory on one call each to thousands of
 * servers. Calls therefore use a narrow pool, and spill into a wide one while their server's narrow pool is taken.
 */
@Startup
@Singleton
class Pools {
    private static final int NARROW = 256;
    /** Vert.x squares a pool's size in an int. */
    private static final int WIDEST = 32_768;

    private static final int CONNECT_SECONDS = 10;

    private final Map<String, Integer> narrowCallsByOrigin = new ConcurrentHashMap<>();
    private final @Nullable TrustOptions trust;
    private final @Nullable ProxyOptions proxy;
    private final AnyServer narrow;
    private final AnyServer wide;
    /** The JDK sends no SNI for a name without a dot. Forcing it costs a TLS context for each name, so only they get it. */
    private final AnyServer dotless;

    Pools(ServerSettings settings, SluiceSettings sluice) {
        trust = settings.outbound()
                .trustedCertificates()
                .map(TrustedCertificates::including)
                .orElse(null);
        proxy = settings.outbound().proxy().map(Proxy::options).orElse(null);
        int widest = Math.max(NARROW, Math.min(sluice.lanes().waiting(), WIDEST));
        narrow = client(NARROW, false);
        wide = client(widest, false);
        dotless = client(widest, true);
    }

    boolean isProxied() {
        return proxy != null;
    }

    /** Lends a client for one call, until the call's future completes. */
    <T> Future<T> lend(Destination destination, CallRoute route, Function<AnyServer, Future<T>> call) {
        if (destination.secure() && destination.host().isDotless()) {
            return call.apply(dotless);
        }
        String origin = route.origin();
        if (count(origin, 1) > NARROW) {
            count(origin, -1);
            return call.apply(wide);
        }
        return call.apply(narrow).andThen(ended -> count(origin, -1));
    }

    private int count(String origin, int change) {
        Integer calls = narrowCallsByOrigin.merge(origin, change, (was, by) -> was + by == 0 ? null : was + by);
        return calls == null ? 0 : calls;
    }

    private AnyServer client(int connections, boolean forceSni) {
        return QuarkusRestClientBuilder.newBuilder()
                .baseUri(URI.create("http://unused.invalid"))
                .register(new ExchangeFilter())
                .httpClientRequestCustomizer(Exchange::onConnection)
                // No proxy of the JVM's or Quarkus's settings: the guard would judge its address, not the
                // destination's.
                .httpClientOptionsCustomizer(options -> options.setTrustOptions(trust)
                        .setProxyOptions(proxy)
                        .setNonProxyHosts(null)
                        .setForceSni(forceSni))
                .followRedirects(false)
                .disableDefaultMapper(true)
                .enableCompression(false)
                .connectTimeout(CONNECT_SECONDS, TimeUnit.SECONDS)
                .property(QuarkusRestClientProperties.CONNECTION_POOL_SIZE, connections)
                .build(AnyServer.class);
    }

    private static final class ExchangeFilter implements ClientRequestFilter {
        @Override
        public void filter(ClientRequestContext request) {
            Exchange.onRequest(request);
        }
    }
}
