package dev.sluice.blackbox;

import static com.tngtech.archunit.core.importer.ImportOption.Predefined.DO_NOT_INCLUDE_TESTS;
import static dev.sluice.testkit.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaMethod;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.sluice.blackbox.harness.Client;
import dev.sluice.blackbox.harness.Reply;
import dev.sluice.blackbox.harness.Service;
import dev.sluice.blackbox.harness.Setup;
import dev.sluice.testkit.Store;
import jakarta.ws.rs.HttpMethod;
import jakarta.ws.rs.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** Every route and page, with a token of each scope. */
class ScopesIT {
    private static final List<String> SCOPES = List.of("read", "submit", "work", "operate", "admin");

    /** Each route, and the scopes that open it beside {@code admin}. */
    static final Map<String, List<String>> ROUTES = routes("""
            GET    /v1/jobs                          read
            POST   /v1/jobs                          submit
            POST   /v1/jobs/reservations             submit
            POST   /v1/jobs/retry                    operate
            POST   /v1/jobs/cancel                   operate
            POST   /v1/jobs/delete                   operate
            POST   /v1/jobs/replay                   operate
            GET    /v1/stats                         read
            GET    /v1/jobs/{id}/logs                read
            GET    /v1/jobs/{id}/events              read
            GET    /v1/jobs/{id}                     read submit
            DELETE /v1/jobs/{id}                     operate
            GET    /v1/jobs/{id}/results             read work
            GET    /v1/jobs/{id}/steps               read work
            POST   /v1/jobs/{id}/cancel              operate
            POST   /v1/jobs/{id}/retry               operate
            POST   /v1/signals                       submit
            POST   /v1/reports                       submit
            GET    /v1/batches                       read
            POST   /v1/batches                       submit
            GET    /v1/batches/{id}                  read submit
            POST   /v1/batches/{id}/cancel           operate
            POST   /v1/batches/{id}/retry            operate
            GET    /v1/queues                        read
            GET    /v1/queues/{name}                 read
            PUT    /v1/queues/{name}
            DELETE /v1/queues/{name}
            POST   /v1/queues/{name}/pause           operate
            POST   /v1/queues/{name}/resume          operate
            POST   /v1/queues/{name}/retry           operate
            GET    /v1/queues/{name}/keys            read
            GET    /v1/queues/{name}/keys/{key}      read
            PUT    /v1/queues/{name}/keys/{key}
            DELETE /v1/queues/{name}/keys/{key}
            POST   /v1/queues/{name}/keys/{key}/pause  operate
            POST   /v1/queues/{name}/keys/{key}/resume operate
            GET    /v1/schedules                     read
            GET    /v1/schedules/{name}              read
            PUT    /v1/schedules/{name}
            DELETE /v1/schedules/{name}
            POST   /v1/schedules/{name}/run          operate
            GET    /v1/cron                          read
            GET    /v1/types                         read
            GET    /v1/types/{name}                  read
            PUT    /v1/types/{name}
            DELETE /v1/types/{name}
            POST   /v1/claims                        work
            POST   /v1/claims/heartbeat              work
            POST   /v1/claims/settle                 work
            POST   /v1/claims/steps                  work
            POST   /v1/claims/stop                   work
            GET    /v1/workers                       read

            GET    /                                 read
            GET    /pulse                            read submit work operate
            GET    /assets/{name}                    read submit work operate
            GET    /jobs                             read
            POST   /jobs                             submit
            GET    /jobs/new                         submit
            GET    /jobs/{id}                        read
            POST   /jobs/{id}/cancel                 operate
            POST   /jobs/{id}/retry                  operate
            POST   /jobs/{id}/delete                 operate
            POST   /jobs/{id}/replay                 operate
            GET    /jobs/{id}/edit                   admin
            POST   /jobs/{id}/edit                   admin
            GET    /jobs/{id}/signal                 submit
            POST   /jobs/{id}/signal                 submit
            GET    /bulk/{action}                    operate
            POST   /bulk/{action}                    operate
            GET    /workers                          read
            GET    /types                            read
            GET    /types/{name}                     read
            GET    /batches                          read
            GET    /batches/{id}                     read
            POST   /batches/{id}/cancel              operate
            GET    /queues                           read
            GET    /queues/{name}                    read
            POST   /queues/{name}/pause              operate
            POST   /queues/{name}/resume             operate
            POST   /queues/{name}/keys/pause         operate
            POST   /queues/{name}/keys/resume        operate
            GET    /queues/{name}/retrying           read
            GET    /queues/{name}/limits             read
            POST   /queues/{name}/limits
            GET    /schedules                        read
            GET    /schedules/{name}                 read
            POST   /schedules/{name}/pause           operate
            POST   /schedules/{name}/resume          operate
            POST   /schedules/{name}/run             operate
            """);

    @AutoClose
    private static Service service;

    @BeforeAll
    static void start() {
        Setup setup = Service.on(Store.MEMORY);
        for (String scope : SCOPES) {
            String token = "SLUICE_TOKENS_MAY_" + scope.toUpperCase(Locale.ROOT);
            setup.env(token + "_SECRET", "hunter2-" + scope).env(token + "_SCOPES", scope);
        }
        service = setup.start();
    }

    /** Pages are in no OpenAPI document, so the routes are taken from the resources. */
    @Test
    void everyRouteAndPageIsInTheTable() {
        Stream<String> declared = new ClassFileImporter()
                .withImportOption(DO_NOT_INCLUDE_TESTS).importPackages("dev.sluice").stream()
                        .filter(type -> type.isAnnotatedWith(Path.class) && !type.isInterface())
                        .flatMap(type -> type.getMethods().stream())
                        .flatMap(ScopesIT::routeOf);

        assertThat(declared).containsExactlyInAnyOrderElementsOf(ROUTES.keySet());
    }

    @ParameterizedTest
    @FieldSource("SCOPES")
    void scopeOpensItsRoutesAndNoOther(String scope) {
        SoftAssertions.assertSoftly(softly -> ROUTES.forEach((route, scopes) -> {
            Reply reply = call(with(scope), route, "none");
            if (scope.equals("admin") || scopes.contains(scope)) {
                softly.assertThat(reply.status()).as(route).isNotIn(401, 403).isLessThan(500);
            } else {
                softly.assertThat(reply.status()).as(route).isEqualTo(403);
                softly.assertThat(reply.body()).as(route).contains("lacks the scope");
            }
        }));
    }

    @Test
    void nothingOpensWithoutAToken() {
        assertThat(ROUTES.keySet())
                .allSatisfy(route -> call(service.anonymous(), route, "none").problem(401));
    }

    @Test
    void firstJobsCommandSendsATokenWhereAllTokensAreNamed() {
        try (Service fresh = Service.on(Store.MEMORY)
                .with("sluice.tokens.ann.secret", "hunter2")
                .with("sluice.tokens.ann.scopes", "admin")
                .start()) {
            Reply page = fresh.withHeader("Authorization", "Bearer hunter2").get("/");

            assertThat(page.expect(200).body()).contains("Authorization: Bearer $SLUICE_TOKEN");
        }
    }

    @Test
    void changeByHandIsLoggedWithTheTokensNameAndNoSecret() {
        String queue = with("admin").newQueue(Map.of());

        with("operate").post("/v1/queues/" + queue + "/pause").expect(200);
        with("operate").post("/queues/" + queue + "/resume").expect(200);

        eventually()
                .untilAsserted(() -> assertThat(service.log())
                        .contains("Token may-admin: PUT /v1/queues/" + queue + ": 200")
                        .contains("Token may-operate: POST /v1/queues/" + queue + "/pause: 200")
                        .contains("Token may-operate: POST /queues/" + queue + "/resume: 200")
                        .doesNotContain("hunter2"));
    }

    /** Calls a route with this in place of its variables, and a body that is of the right type and asks for nothing. */
    static Reply call(Client caller, String route, String name) {
        String[] parts = route.split(" ", 2);
        String path = parts[1].replaceAll("\\{\\w+}", name);
        String type = path.startsWith("/v1/") ? "application/json" : "application/x-www-form-urlencoded";
        return parts[0].equals("GET")
                ? caller.get(path)
                : caller.withHeader("Content-Type", type).send(parts[0], path, "");
    }

    private static Client with(String scope) {
        return service.withHeader("Authorization", "Bearer hunter2-" + scope);
    }

    private static Stream<String> routeOf(JavaMethod method) {
        String path = "/" + method.getOwner().getAnnotationOfType(Path.class).value() + "/"
                + method.tryGetAnnotationOfType(Path.class).map(Path::value).orElse("");
        return method.getAnnotations().stream()
                .flatMap(annotation -> annotation.getRawType().tryGetAnnotationOfType(HttpMethod.class).stream())
                .map(verb -> verb.value() + " " + path.replaceAll("/+", "/").replaceFirst("(?<=.)/$", ""));
    }

    private static Map<String, List<String>> routes(String table) {
        Map<String, List<String>> routes = new TreeMap<>();
        table.lines()
                .filter(line -> !line.isBlank())
                .map(line -> List.of(line.split(" +", -1)))
                .forEach(words -> routes.put(words.get(0) + " " + words.get(1), words.subList(2, words.size())));
        return routes;
    }
}
