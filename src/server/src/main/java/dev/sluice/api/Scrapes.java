package dev.sluice.api;

import dev.sluice.budget.Account;
import dev.sluice.metrics.Family;
import io.micrometer.prometheus.PrometheusMeterRegistry;
import io.prometheus.client.exporter.common.TextFormat;
import io.quarkus.runtime.StartupEvent;
import io.quarkus.vertx.http.runtime.filters.Filters;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Instance;
import jakarta.inject.Provider;
import jakarta.inject.Singleton;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.stream.StreamSupport;

/**
 * Answers {@code /q/metrics} a piece at a time, as fast as the caller reads: ten thousand queues make forty megabytes.
 * Micrometer's own meters come last.
 */
@Singleton
@SuppressWarnings("deprecation") // It is the registry that Quarkus's extension makes.
class Scrapes {
    /** After the gate and the budget. */
    private static final int PRIORITY = 100;

    private static final int PIECE_CHARS = 32 * 1024;

    private final Provider<PrometheusMeterRegistry> registry;
    private volatile List<Family<?>> families = List.of();

    Scrapes(Provider<PrometheusMeterRegistry> registry) {
        this.registry = registry;
    }

    void install(@Observes Filters filters) {
        filters.register(this::route, PRIORITY);
    }

    /** Not with the filter, which is installed before the settings are checked: making a source opens the store. */
    void open(@Observes StartupEvent boot, Instance<Family.Source> sources) {
        families =
                sources.stream().flatMap(source -> source.families().stream()).toList();
    }

    private void route(RoutingContext route) {
        String path = String.valueOf(route.request().path());
        if (HttpMethod.GET.equals(route.request().method())
                && path.startsWith("/q/metrics")
                && path.matches("/q/metrics(/|/prometheus)?")) {
            new Scrape(route).start();
        } else {
            route.next();
        }
    }

    /** On its request's event loop. */
    private final class Scrape {
        private final Account account = Account.current().orElseThrow();
        private final Iterator<Family<?>> rest = families.iterator();
        private final StringBuilder piece = new StringBuilder();
        private final RoutingContext route;
        private final boolean openMetrics;
        private Iterator<Runnable> rows = Collections.emptyIterator();

        Scrape(RoutingContext route) {
            this.route = route;
            String accept = String.valueOf(route.request().getHeader(HttpHeaders.ACCEPT));
            openMetrics = !accept.contains("text/plain") && !accept.contains("text/html");
        }

        void start() {
            if (!account.takeAnswer(4 * PIECE_CHARS)) {
                route.fail(429);
                return;
            }
            route.request().resume();
            route.response().setChunked(true).putHeader(HttpHeaders.CONTENT_TYPE, contentType());
            writeOn();
        }

        private void writeOn() {
            piece.setLength(0);
            while (piece.length() < PIECE_CHARS && (rows.hasNext() || rest.hasNext())) {
                if (rows.hasNext()) {
                    rows.next().run();
                } else {
                    rows = begin(rest.next());
                }
            }
            if (piece.isEmpty()) {
                route.vertx()
                        .executeBlocking(() -> registry.get().scrape(contentType()), false)
                        .onComplete(last -> route.response().end(last), route::fail);
            } else {
                account.awaitsCaller(true);
                // In a task of its own, so that other requests get their turn.
                route.response()
                        .write(piece.toString())
                        .onSuccess(sent -> route.vertx().runOnContext(later -> writeOn()));
            }
        }

        private <T> Iterator<Runnable> begin(Family<T> family) {
            if (family.rows().iterator().hasNext()) {
                boolean total = family.type() == Family.Type.COUNTER && !openMetrics;
                String name = family.name() + (total ? "_total " : " ");
                piece.append("# HELP " + name + family.help() + "\n");
                piece.append("# TYPE " + name + family.type().name().toLowerCase(Locale.ROOT) + "\n");
            }
            Family.Samples samples = (suffix, value, labels) -> {
                piece.append(family.name()).append(suffix).append('{');
                for (int i = 0; i < labels.length; i += 2) {
                    piece.append(labels[i]).append("=\"").append(labels[i + 1]).append("\",");
                }
                // The older format has a comma after the last label too.
                piece.setLength(piece.length() - (openMetrics ? 1 : 0));
                piece.append("} ").append(value).append('\n');
            };
            return StreamSupport.stream(family.rows().spliterator(), false)
                    .<Runnable>map(row -> () -> family.write().accept(row, samples))
                    .iterator();
        }

        private String contentType() {
            return openMetrics ? TextFormat.CONTENT_TYPE_OPENMETRICS_100 : TextFormat.CONTENT_TYPE_004;
        }
    }
}
