package dev.sluice.blackbox.application;

import static dev.sluice.blackbox.application.Framework.awaitState;
import static dev.sluice.blackbox.harness.Json.assertFields;
import static dev.sluice.blackbox.harness.Project.awaitListening;
import static dev.sluice.testkit.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.blackbox.harness.Project;
import dev.sluice.blackbox.harness.Service;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIf;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The examples, as a new user builds and runs them. */
@Tag("application")
class ExampleApplicationsIT {
    private static final String NATIVE = "dev.sluice.blackbox.application.Framework#isNativeRun";

    /** The build runs the example's own test too. */
    @ParameterizedTest
    @EnumSource
    @DisabledIf(NATIVE)
    void jobSurvivesAKill(Framework framework) {
        try (Project project = framework.example().build("package");
                Service application = framework.launch(project, List.of())) {
            assertThat(project.file("target/surefire-reports/gallery.ImagesTest.txt"))
                    .content()
                    .contains("Tests run: 1,");
            killWhileAJobRuns(application);
        }
    }

    @Test
    @EnabledIf(NATIVE)
    void jobSurvivesAKillOfANativeImage() {
        try (Project project = Framework.QUARKUS
                        .example()
                        .build(
                                "package",
                                "-DskipTests",
                                "-Dquarkus.native.enabled",
                                "-Dquarkus.native.additional-build-args=-Ob");
                Service application = Project.launch(port ->
                        List.of(project.file("target/gallery-1-runner").toString(), "-Dquarkus.http.port=" + port))) {
            killWhileAJobRuns(application);
        }
    }

    @Test
    @DisabledIf(NATIVE)
    void devModeReloadsAHandler() {
        try (Project project = Framework.QUARKUS.example();
                Service application = Project.launch(port -> project.maven(
                        "quarkus:dev",
                        "-Ddebug=false",
                        "-Dquarkus.console.enabled=false",
                        "-Dquarkus.http.port=" + port))) {
            String before = resize(awaitListening(application));
            assertFields(awaitState(application, before, "succeeded"), "{result: {width: 200, height: 150}}");

            // A start that fails must let go of the data folder.
            String failing =
                    "void fail(@jakarta.enterprise.event.Observes io.quarkus.runtime.StartupEvent boot) { throw new Error(); }";
            project.edit("src/main/java/gallery/Images.java", "@Handles", failing + "@Handles");
            eventually().until(() -> application.get("/none").status() == 500);
            project.edit("src/main/java/gallery/Images.java", failing, "");
            awaitListening(application);

            project.edit("src/main/java/gallery/Images.java", "new Size(input.width(),", "new Size(input.width() + 1,");

            // Quarkus looks for changes at a request, but not at every one.
            eventually()
                    .untilAsserted(() -> assertFields(
                            awaitState(application, resize(application), "succeeded"),
                            "{result: {width: 201, height: 150}}"));
            awaitState(application, before, "succeeded");
        }
    }

    private static void killWhileAJobRuns(Service application) {
        String id = resize(awaitListening(application));
        assertThat(application.log()).contains("Sluice keeps its jobs in SQLite");
        awaitState(application, id, "running");

        application.kill();

        assertFields(
                awaitState(awaitListening(application.relaunch()), id, "succeeded"),
                "{result: {width: 200, height: 150}}");
    }

    private static String resize(Service application) {
        return application.post("/images/7/sizes/200").expect(200).body();
    }
}
