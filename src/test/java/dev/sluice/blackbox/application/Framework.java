package dev.sluice.blackbox.application;

import static dev.sluice.testkit.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.blackbox.harness.Project;
import dev.sluice.blackbox.harness.Service;
import java.util.ArrayList;
import java.util.List;

/** How an application of each framework is built and run. */
enum Framework {
    QUARKUS("quarkus.http.port", "quarkus.datasource.jdbc.url", "target/quarkus-app/quarkus-run.jar"),
    SPRING_BOOT_3("server.port", "spring.datasource.url", "target/gallery-1.jar"),
    SPRING_BOOT_4("server.port", "spring.datasource.url", "target/gallery-1.jar");

    final String databaseUrl;

    private final String port;
    private final String jar;

    Framework(String port, String databaseUrl, String jar) {
        this.port = port;
        this.databaseUrl = databaseUrl;
        this.jar = jar;
    }

    static boolean isNativeRun() {
        return !System.getProperty("service.under.test").endsWith(".jar");
    }

    static JsonNode awaitState(Service application, String id, String state) {
        eventually()
                .untilAsserted(
                        () -> assertThat(job(application, id).path("state").asText())
                                .as(application::log)
                                .isEqualTo(state));
        return job(application, id);
    }

    static JsonNode job(Service application, String id) {
        return application.get("/jobs/" + id).expect(200).json();
    }

    /** As it is kept, with one dependency and no setting. */
    Project example() {
        return switch (this) {
            case QUARKUS -> new Project("quarkus");
            case SPRING_BOOT_3 -> new Project("spring-boot").edit("pom.xml", ">4.0.0</version>", ">3.4.13</version>");
            case SPRING_BOOT_4 -> new Project("spring-boot");
        };
    }

    /** With a database, transactions, health, metrics and traces. One has plain JDBC and Brave, another JPA and OpenTelemetry. */
    Project equipped() {
        Project project = example().add("both/Note.java");
        return this == QUARKUS
                ? project.add("quarkus/Notes.java", "quarkus/application.properties", "quarkus/dependencies.xml")
                : project.add(
                        "spring-boot/Notes.java",
                        "spring-boot/application.properties",
                        "spring-boot/schema.sql",
                        "spring-boot/dependencies-" + (this == SPRING_BOOT_3 ? 3 : 4) + ".xml");
    }

    Service launch(Project built, List<String> settings) {
        return Project.launch(free -> {
            List<String> all = new ArrayList<>(settings);
            all.add(port + "=" + free);
            return built.java(jar, all);
        });
    }
}
