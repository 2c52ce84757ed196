package dev.sluice.blackbox.application;

import static dev.sluice.blackbox.application.Framework.awaitState;
import static dev.sluice.blackbox.application.Framework.job;
import static dev.sluice.blackbox.harness.Json.assertFields;
import static dev.sluice.blackbox.harness.Project.awaitListening;
import static dev.sluice.testkit.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.blackbox.harness.Background;
import dev.sluice.blackbox.harness.Json;
import dev.sluice.blackbox.harness.Language;
import dev.sluice.blackbox.harness.Project;
import dev.sluice.blackbox.harness.Service;
import dev.sluice.blackbox.harness.Target;
import dev.sluice.testkit.Postgres;
import dev.sluice.testkit.Sql;
import dev.sluice.testkit.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIf;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** One application in each framework, with a database, transactions, health, metrics and traces. */
@Tag("application")
@ParameterizedClass
@EnumSource(Framework.class)
@DisabledIf("dev.sluice.blackbox.application.Framework#isNativeRun")
class EquippedApplicationsIT {
    private static final String TRACE = "0af7651916cd43dd8448eb211c80319c";

    enum Place {
        SQLITE,
        POSTGRES,
        SERVER
    }

    private static Project project;

    @Parameter
    Framework framework;

    private final List<Service> started = new ArrayList<>();

    @BeforeParameterizedClassInvocation
    static void build(Framework framework) {
        project = framework.equipped().build("package", "-DskipTests");
    }

    @AfterParameterizedClassInvocation
    static void delete() {
        project.close();
    }

    @AfterEach
    void kill() {
        started.forEach(Service::close);
    }

    @ParameterizedTest
    @EnumSource
    void sameCodeRunsInEachPlace(Place place) {
        List<String> settings = new ArrayList<>(List.of("sluice.drain=2s", "sluice.queues.mail.key-concurrency=2"));
        switch (place) {
            case SQLITE -> {}
            case POSTGRES -> settings.add(onPostgres(newDatabase()));
            case SERVER ->
                settings.add(
                        "sluice.url=" + keep(Service.on(Store.SQLITE).start()).url(""));
        }
        Service application = start(settings);

        assertThat(application.log())
                .containsIgnoringCase("Sluice keeps its jobs in " + (place == Place.SERVER ? "the server" : place));
        handlerHasItsFrameworksContext(application);
        onlyACommitMakesAJob(application);
        String saga = note(application, "type=saga&number=7");
        assertFields(awaitState(application, saga, "succeeded"), "{result: {amount: 7}}");
        awaitState(application, application.post("/notes/async").expect(200).body(), "succeeded");
        assertThat(application.get("/q/health").expect(200).body()).contains("\"sluice\"");
        if (place != Place.SERVER) {
            eventually()
                    .untilAsserted(() -> assertThat(application
                                    .withHeader("Accept", "text/plain")
                                    .get("/q/metrics")
                                    .body())
                            .containsPattern("sluice_attempts_total.*outcome=\"succeeded\".*type=\"saga\".* 1.0")
                            .containsPattern("sluice_jobs\\{queue=\"mail\",state=\"succeeded\".* 1.0"));
        }
        if (framework == Framework.QUARKUS) {
            assertThat(application.post("/notes/lambda").body()).startsWith("sluice-dedicated");
        }
        stopDrains(application);
    }

    @Test
    void transactionsWithKillsBetweenGiveExactlyTheCommittedJobs() {
        String database = newDatabase();
        Service application = start(List.of(onPostgres(database), "sluice.lease=2s"));

        for (int first = 0; first < 1000; first += 20) {
            List<CompletableFuture<?>> calls = IntStream.range(first, first + 20)
                    .<CompletableFuture<?>>mapToObj(number -> application.sendAsync(
                            "POST", "/notes?number=" + number + "&rollBack=" + (number % 2 == 1), null))
                    .toList();
            if (first % 300 == 200) {
                calls.get(0).join();
                application.kill();
                awaitListening(application.relaunch());
            }
            calls.forEach(call -> call.handle((answer, lost) -> true).join());
        }

        try (Sql sql = new Sql(database)) {
            List<String> committed = sql.run("SELECT job FROM orders");
            assertThat(committed).hasSizeBetween(470, 500);
            assertThat(sql.count("orders WHERE number % 2 = 1")).isZero();
            eventually()
                    .untilAsserted(() -> assertThat(sql.run("SELECT id FROM sluice.jobs WHERE state = 'succeeded'"))
                            .containsExactlyInAnyOrderElementsOf(committed));
            assertThat(sql.count("sluice.jobs") + sql.count("sluice.outbox")).isEqualTo(committed.size());
            assertThat(sql.run("SELECT tablename FROM pg_tables WHERE schemaname = 'public'"))
                    .containsExactly("orders");
        }
    }

    @Test
    void serverOnTheSameDatabaseSharesItsJobs() {
        String database = newDatabase();
        Service server = keep(Service.on(Store.POSTGRES)
                .with("sluice.postgres.url", database)
                .with("sluice.postgres.schema", "sluice")
                .start());
        Service application = start(List.of(
                onPostgres(database), "sluice.queues.narrow.capacity=1", "sluice.queues.narrow.when-full=reject"));

        callbackOfAJobThatEndsInTheApplicationIsMade(server);
        List<String> ids = IntStream.range(0, 3)
                .mapToObj(number -> note(application, "type=train&queue=narrow&number=" + number))
                .toList();
        awaitState(application, ids.get(0), "queued");
        application.kill();

        assertThat(server.get("/jobs/" + ids.get(0)).expect(200).body()).contains(ids.get(0), "train");
        try (var unused = new Background(Language.PYTHON.script("""
                from sluice import Worker
                worker = Worker()
                worker.job("train")(lambda job: job.input["number"])
                worker.run()"""), Map.of("SLUICE_URL", server.url("")))) {
            server.awaitCount("narrow", "succeeded", 3);
        }
        assertThat(ids.stream().map(id -> server.job(id).path("result").asInt()))
                .containsExactly(0, 1, 2);
    }

    @Test
    void settingOfAServerStopsTheStart() {
        Service application = keep(framework.launch(project, List.of("sluice.commands.nap=sleep")));

        assertThat(application.awaitExit()).isNotZero();
        assertThat(application.log()).contains("sluice.commands.nap is a setting that only Sluice's server has");
    }

    private void handlerHasItsFrameworksContext(Service application) {
        String traced = application
                .withHeader("traceparent", "00-" + TRACE + "-b7ad6b7169203331-01")
                .post("/notes?queue=mail")
                .expect(200)
                .body();
        JsonNode first = awaitState(application, traced, "succeeded").path("result");
        JsonNode second =
                awaitState(application, note(application, ""), "succeeded").path("result");

        assertFields(first, "{job: '%1$s', mdc: '%1$s', transaction: true, trace: '%2$s'}".formatted(traced, TRACE));
        assertThat(second.path("request")).isNotEqualTo(first.path("request"));
        assertThat(second.path("trace").asText()).isNotEqualTo(TRACE);
    }

    private void onlyACommitMakesAJob(Service application) {
        List<String> undone = new ArrayList<>(List.of(note(application, "rollBack=true")));
        // JPA has no savepoints.
        if (framework == Framework.SPRING_BOOT_3) {
            List<String> ids =
                    Json.strings(application.post("/notes/nested").expect(200).json());
            awaitState(application, ids.get(0), "succeeded");
            undone.add(ids.get(1));
        }
        if (framework != Framework.QUARKUS) {
            for (String path : List.of("/notes/late", "/notes/elsewhere")) {
                awaitState(application, application.post(path).expect(200).body(), "succeeded");
            }
        }
        awaitState(application, note(application, ""), "succeeded");

        for (String id : undone) {
            application.get("/jobs/" + id).expect(500);
            assertThat(application.log()).contains("there is no job with the id " + id);
        }
    }

    private void stopDrains(Service application) {
        String endless = note(application, "sleep=600000");
        awaitState(application, endless, "running");
        String brief = note(application, "sleep=1000");
        awaitState(application, brief, "running");

        application.stop();
        awaitListening(application.relaunch());

        assertFields(job(application, brief), "{state: 'succeeded'}");
        assertThat(awaitState(application, endless, "succeeded")
                        .at("/attempts/0/error")
                        .asText())
                .startsWith("handed back");
    }

    private void callbackOfAJobThatEndsInTheApplicationIsMade(Service server) {
        try (var target = new Target()) {
            String id = server.submit(Json.job("note", Map.of("number", 1)).put("callback", target.url("/done")));

            server.awaitState(id, "succeeded");
            eventually()
                    .untilAsserted(() -> assertThat(server.list("/v1/jobs?type=http&state=succeeded"))
                            .hasSize(1));
        }
    }

    private static String note(Service application, String query) {
        return application.post("/notes?" + query).expect(200).body();
    }

    private static String newDatabase() {
        String database = Postgres.newDatabase();
        Sql.once(database, "CREATE TABLE orders (number INT, job TEXT)");
        return database;
    }

    private String onPostgres(String database) {
        return framework.databaseUrl + "=" + database;
    }

    private Service start(List<String> settings) {
        return awaitListening(keep(framework.launch(project, settings)));
    }

    private Service keep(Service service) {
        started.add(service);
        return service;
    }
}
