package dev.sluice.api;

import jakarta.enterprise.inject.Instance;
import jakarta.inject.Singleton;
import jakarta.ws.rs.HttpMethod;
import jakarta.ws.rs.container.DynamicFeature;
import jakarta.ws.rs.container.ResourceInfo;
import jakarta.ws.rs.core.FeatureContext;
import jakarta.ws.rs.ext.Provider;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Every route and page, each with its {@link RouteCheck} in front. Quarkus announces them from a static initialiser, so
 * the binary has read their annotations at its build, and no setting can be read here.
 */
@Provider
@Singleton
public class Routes implements DynamicFeature {
    private final List<Route> all = new CopyOnWriteArrayList<>();
    private final Subjects subjects;
    /** Made at its first use, since it measures the heap. */
    private final Instance<Bodies> bodies;

    Routes(Subjects subjects, Instance<Bodies> bodies) {
        this.bodies = bodies;
        this.subjects = subjects;
    }

    @Override
    public void configure(ResourceInfo resource, FeatureContext filters) {
        Route route = Route.of(resource.getResourceClass(), resource.getResourceMethod());
        all.add(route);
        filters.register(new RouteCheck(route, subjects, bodies::get));
    }

    boolean has(String path) {
        return all.stream().anyMatch(route -> route.matches(path));
    }

    /** The value of {@code Allow}. A path of Quarkus's own, such as a probe's, is only for reading. */
    String allowedAt(String path) {
        Set<String> methods = new TreeSet<>();
        all.stream().filter(route -> route.matches(path)).forEach(route -> methods.add(route.method()));
        if (methods.isEmpty() || methods.contains(HttpMethod.GET)) {
            methods.addAll(List.of(HttpMethod.GET, HttpMethod.HEAD));
        }
        return String.join(", ", methods);
    }
}
