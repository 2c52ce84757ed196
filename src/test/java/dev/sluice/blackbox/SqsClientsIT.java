package dev.sluice.blackbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.blackbox.harness.Background;
import dev.sluice.blackbox.harness.Service;
import dev.sluice.blackbox.harness.Sqs;
import dev.sluice.testkit.Host;
import dev.sluice.testkit.Programs;
import dev.sluice.testkit.Store;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs the programs in {@code src/test/sqs}. */
class SqsClientsIT {

    @ParameterizedTest
    @EnumSource(Store.class)
    void boto3FindsEveryActionAsAwsDocumentsIt(Store store) {
        String python = Programs.python("boto3").toString();
        try (var tests = run(Sqs.shared(store).get(0), python, "-m", "unittest", "discover", "src/test/sqs/python")) {
            assertThat(tests.result()).containsPattern("Ran [1-9]\\d+ tests").endsWith("OK");
        }
    }

    @Test
    void celeryRetriesAndCountsDown() {
        String python = Programs.python("celery", "boto3", "pycurl").toString();
        Service service = Sqs.shared(Store.SQLITE).get(0);
        try (var producer = run(service, python, "-m", "tasks");
                var worker = run(service, python, "-m", "celery", "-A", "tasks", "worker", "--pool", "solo")) {
            producer.result();

            worker.awaitOutput("flaky succeeded after 2 retries");
            worker.awaitOutput("later ran in time");
            service.awaitCount("celery", "succeeded", 4);
        }
    }

    @Test
    void javaScriptSdkSendsReceivesAndDeletes(@TempDir Path app) {
        Programs.need("npm", "apt-get install npm");
        Host.run(List.of(
                "sh",
                "-c",
                "cp src/test/sqs/node/*.js* \"$0\" && cd \"$0\" && npm ci --prefer-offline --no-audit",
                app.toString()));
        Service service = Sqs.shared(Store.SQLITE).get(0);
        try (var program = run(service, "node", app.resolve("round-trip.js").toString())) {
            program.result();
        }
        assertThat(service.count("from-node", "succeeded")).isEqualTo(2);
    }

    private static Background run(Service service, String... command) {
        return new Background(List.of(command), Sqs.environment(service));
    }
}
