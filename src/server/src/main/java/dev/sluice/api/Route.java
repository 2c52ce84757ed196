package dev.sluice.api;

import static java.util.stream.Collectors.joining;

import dev.sluice.access.Needs;
import dev.sluice.access.Scope;
import jakarta.ws.rs.HttpMethod;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.QueryParam;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.annotations.enums.ParameterIn;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBody;
import org.jboss.resteasy.reactive.RestQuery;

/**
 * What a resource's method declares.
 *
 * @param template such as {@code /v1/jobs/{id}}
 * @param parameters the names that its query may have
 * @param scopes any one of them opens it
 * @param takesBody false for a route of the API that documents none
 */
record Route(String method, String template, List<String> parameters, List<Scope> scopes, boolean takesBody) {

    private static final Pattern SUBJECT = Pattern.compile("/(\\w+)/\\{(\\w+)");

    static Route of(Class<?> resource, Method method) {
        String template = ("/" + path(resource) + "/" + path(method)).replaceAll("/+", "/");
        Needs needs = method.getAnnotation(Needs.class);
        return new Route(
                httpMethod(method),
                template.replaceFirst("(?<=.)/$", ""),
                Stream.concat(documented(method), injected(method)).distinct().toList(),
                needs == null ? List.of(Scope.ADMIN) : List.of(needs.value()),
                !template.startsWith("/v1/") || method.isAnnotationPresent(RequestBody.class));
    }

    /** What its path names, if anything: of {@code /v1/jobs/{id}/retry}, one of the {@code jobs} by its {@code id}. */
    Optional<Subject> subject() {
        Matcher first = SUBJECT.matcher(template);
        return first.find() ? Optional.of(new Subject(first.group(1), first.group(2))) : Optional.empty();
    }

    record Subject(String collection, String parameter) {}

    boolean matches(String path) {
        String pattern = Arrays.stream(template.split("\\{[^}]*}", -1))
                .map(Pattern::quote)
                .collect(joining("[^/]+", "", "/?"));
        return path.matches(pattern);
    }

    /** A link to a page gathers parameters on its way, as from a mail program, and a page changes nothing. */
    boolean isPage() {
        return method.equals(HttpMethod.GET) && !template.startsWith("/v1/");
    }

    boolean changes() {
        return !method.equals(HttpMethod.GET);
    }

    /** Whether it does what only operators and admins may. */
    boolean isChangeByHand() {
        return changes() && List.of(Scope.OPERATE, Scope.ADMIN).containsAll(scopes);
    }

    private static String path(AnnotatedElement element) {
        Path path = element.getAnnotation(Path.class);
        return path == null ? "" : path.value();
    }

    private static String httpMethod(Method method) {
        return Arrays.stream(method.getAnnotations())
                .map(annotation -> annotation.annotationType().getAnnotation(HttpMethod.class))
                .filter(Objects::nonNull)
                .map(HttpMethod::value)
                .findFirst()
                .orElseThrow();
    }

    /** Give a name beside a {@code ref}: of those that have none, the OpenAPI document lists only the first. */
    private static Stream<String> documented(Method method) {
        return Arrays.stream(method.getAnnotationsByType(Parameter.class))
                .filter(parameter -> parameter.in() == ParameterIn.DEFAULT || parameter.in() == ParameterIn.QUERY)
                .map(parameter -> parameter.name().isEmpty() ? parameter.ref() : parameter.name());
    }

    private static Stream<String> injected(Method method) {
        return Arrays.stream(method.getParameters()).flatMap(argument -> {
            RestQuery named = argument.getAnnotation(RestQuery.class);
            return named != null
                    ? Stream.of(named.value().isEmpty() ? argument.getName() : named.value())
                    : Stream.ofNullable(argument.getAnnotation(QueryParam.class))
                            .map(QueryParam::value);
        });
    }
}
