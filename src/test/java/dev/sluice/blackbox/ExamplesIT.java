package dev.sluice.blackbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.blackbox.harness.Call;
import dev.sluice.blackbox.harness.Json;
import dev.sluice.blackbox.harness.Service;
import dev.sluice.blackbox.harness.Target;
import dev.sluice.testkit.Host;
import dev.sluice.testkit.Store;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs the curl examples of the manual. The {@code sh} blocks of a page that use curl make one bash script, in which
 * {@code localhost:8080} is the service and {@code localhost:3000} is a target.
 */
class ExamplesIT {

    private static final Pattern SHELL_BLOCK = Pattern.compile("(?ms)^```sh\n(.*?)^```$");
    private static final Pattern HOST = Pattern.compile("https?://([^/\\s\"']+)");

    /** An error answer, which curl would only print, ends the script. */
    private static final String STRICT = """
            set -euo pipefail
            curl() { command curl -q --silent --show-error --fail-with-body --noproxy '*' "$@"; }
            """;

    @AutoClose
    private final Service service = Service.on(Store.SQLITE).start();

    @AutoClose
    private final Target target = new Target();

    @TempDir
    private Path folder;

    @Test
    void readmeRunsAFirstJob() throws Exception {
        String output = runExamples("README.md");

        assertThat(Json.parse(output).path("state").asText()).as(output).isEqualTo("succeeded");
        assertThat(service.list("/v1/jobs?state=failed")).isEmpty();
    }

    @Test
    void recipesDoWhatTheySay() throws Exception {
        target.on("/exports/2026.csv", call -> call.reply(200, "region,total\nnorth,0.1\nnorth,0.2\n"));
        target.on("/exports/2025.csv", call -> call.reply(200, "region,total\nsouth,7\n"));

        target.on("/acme/events", call -> call.reply(call.number() == 2 ? 503 : 200));

        String output = runExamples("docs/recipes.md");

        assertThat(target.awaitCalls("/acme/events", 4))
                .extracting(call -> call.json().path("type").asText())
                .containsExactly("created", "paid", "paid", "shipped");
        assertThat(target.awaitCalls("/index", 1))
                .extracting(call -> call.json().path("version").asInt())
                .containsExactly(3);

        Call webhook = target.awaitCalls("/acme/hooks", 1).get(0);
        assertThat(webhook.json().path("type").asText()).isEqualTo("order.paid");
        assertThat(webhook.header("webhook-signature")).startsWith("v1,");

        assertThat(target.awaitCalls("/sync-done", 1)
                        .get(0)
                        .json()
                        .at("/counts/succeeded")
                        .asInt())
                .isEqualTo(5000);
        assertThat(target.calls().stream()
                        .map(Call::path)
                        .filter(path -> path.startsWith("/products/"))
                        .distinct()
                        .count())
                .isEqualTo(5000);

        String report =
                target.awaitCalls("/report-ready", 1).get(0).json().path("id").asText();
        assertThat(service.job(report).at("/result/rowsRead").asInt()).isEqualTo(3);
        assertThat(output).contains("\"sum:total\":0.3");
        assertThat(service.list("/v1/jobs?state=failed")).isEmpty();
    }

    @Test
    void apiPageSubmitsJobsAndABatch() throws Exception {
        runExamples("docs/api.md");

        assertThat(target.awaitCalls("/hook", 1).get(0).json().path("order").asInt())
                .isEqualTo(7);
        assertThat(target.awaitCalls("/done", 1).get(0).json().path("total").asInt())
                .isEqualTo(2);
    }

    @Test
    void queuesPageChangesOneFieldAndKeepsTheRest() throws Exception {
        runExamples("docs/queues.md");

        var mail = service.get("/v1/queues/mail").json();
        assertThat(mail.path("rate").asDouble()).isEqualTo(0.5);
        assertThat(mail.path("capacity").asInt()).isEqualTo(50_000);
        assertThat(service.get("/v1/queues/mail/keys/acme")
                        .json()
                        .path("paused")
                        .asBoolean())
                .isTrue();
    }

    @Test
    void workflowsPageShipsAndUndoesNothing() throws Exception {
        String output = runExamples("docs/workflows.md");

        assertThat(target.calls()).extracting(Call::path).hasSize(3).endsWith("/ship");
        assertThat(output).contains("\"name\":\"charge\"", "\"name\":\"reserve\"");
    }

    @Test
    void workersPageRunsAJobWithCurlAlone() throws Exception {
        runExamples("docs/workers.md");

        String id = service.list("/v1/jobs?state=succeeded").get(0).path("id").asText();
        assertThat(service.job(id).at("/result/width").asInt()).isEqualTo(100);
    }

    private String runExamples(String page) throws Exception {
        String examples = SHELL_BLOCK
                .matcher(Files.readString(Path.of(page)))
                .results()
                .map(block -> block.group(1))
                .filter(block -> block.contains("curl"))
                .collect(Collectors.joining());
        assertThat(examples).isNotEmpty();
        assertThat(HOST.matcher(examples).results().map(url -> url.group(1)))
                .isSubsetOf("localhost:8080", "localhost:3000");
        String script = STRICT
                + examples.replace("localhost:8080", "127.0.0.1:" + service.port())
                        .replace("localhost:3000", "127.0.0.1:" + target.port());

        return Host.run(List.of("bash", "-c", "cd '" + folder + "'\n" + script));
    }
}
