package dev.sluice.outbound;

import dev.sluice.settings.Settings;
import io.quarkus.rest.client.reactive.QuarkusRestClientBuilder;
import io.quarkus.runtime.Startup;
import io.vertx.core.Future;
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
    /** Below the five seconds after which many servers close an idle connection, so that a call does not race them. */
    private static final int IDLE_SECONDS = 4;

    private static final int CONNECT_SECONDS = 10;
    private static final int HEADER_BYTES = 32 * 1024;
    private static final int CHUNK_BYTES = 64 * 1024;

    private final Map<String, Integer> narrowCallsByOrigin = new ConcurrentHashMap<>();
    private final AnyServer narrow;
    private final AnyServer wide;

    Pools(Settings settings) {
        TrustOptions trust = settings.outbound()
                .trustedCertificates()
                .map(TrustedCertificates::including)
                .orElse(null);
        narrow = client(NARROW, trust);
        wide = client(Math.max(NARROW, Math.min(settings.lanes().waiting(), WIDEST)), trust);
    }

    /** Lends a client for one call to {@code origin}, until the call's future completes. */
    <T> Future<T> lend(String origin, Function<AnyServer, Future<T>> call) {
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

    private static AnyServer client(int connections, @Nullable TrustOptions trust) {
        return QuarkusRestClientBuilder.newBuilder()
                .baseUri(URI.create("http://unused.invalid"))
                .register(new ExchangeFilter())
                .httpClientRequestCustomizer(Exchange::onConnection)
                // Behind a proxy the guard would judge the proxy's address, not the destination's.
                .httpClientOptionsCustomizer(
                        options -> options.setTrustOptions(trust).setProxyOptions(null))
                .followRedirects(false)
                .disableDefaultMapper(true)
                .enableCompression(false)
                .connectTimeout(CONNECT_SECONDS, TimeUnit.SECONDS)
                .property(QuarkusRestClientProperties.CONNECTION_POOL_SIZE, connections)
                .property(QuarkusRestClientProperties.CONNECTION_TTL, IDLE_SECONDS)
                .property(QuarkusRestClientProperties.MAX_HEADER_SIZE, HEADER_BYTES)
                .property(QuarkusRestClientProperties.MAX_CHUNK_SIZE, CHUNK_BYTES)
                .build(AnyServer.class);
    }

    private static final class ExchangeFilter implements ClientRequestFilter {
        @Override
        public void filter(ClientRequestContext request) {
            Exchange.onRequest(request);
        }
    }
}
