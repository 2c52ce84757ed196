package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Json.httpJob;
import static dev.sluice.blackbox.harness.Json.job;
import static dev.sluice.blackbox.harness.Json.retrying;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.standardwebhooks.Webhook;
import com.standardwebhooks.exceptions.WebhookVerificationException;
import dev.sluice.blackbox.harness.Call;
import dev.sluice.blackbox.harness.Service;
import dev.sluice.blackbox.harness.Setup;
import dev.sluice.blackbox.harness.Target;
import dev.sluice.testkit.Store;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Signatures, as the Standard Webhooks project's own library judges them. */
class SigningIT {
    private static final String OLD = secret('o');
    private static final String NEW = secret('n');
    private static final String OWN = secret('j');

    @AutoClose
    static Service service;

    @AutoClose
    final Target target = new Target();

    @BeforeAll
    static void start() {
        service = Service.on(Store.MEMORY)
                .env("SLUICE_SIGNING_SECRETS", NEW + "," + OLD)
                .start();
    }

    @Test
    void whileRotatingEitherSecretVerifiesEveryAttempt() throws Exception {
        String url = target.on("/", call -> call.reply(call.number() == 1 ? 500 : 200));
        service.run(retrying(2, job("http", Map.of("url", url, "body", Map.of("name", "Zoë 😀")))));

        for (Call call : target.awaitCalls("/", 2)) {
            verify(OLD, call, call.text());
            verify(NEW, call, call.text());
            assertThatThrownBy(() -> verify(NEW, call, call.text() + " "))
                    .isInstanceOf(WebhookVerificationException.class);
        }
    }

    @Test
    void aJobsOwnSecretReplacesTheServicesAndIsMasked() throws Exception {
        JsonNode job = service.run(job("http", Map.of("url", target.url("/"), "secret", OWN)));

        Call call = target.calls().get(0);
        verify(OWN, call, "");
        assertThatThrownBy(() -> verify(NEW, call, "")).isInstanceOf(WebhookVerificationException.class);
        assertThat(job.at("/input/secret").asText()).isEqualTo("***");
    }

    @Test
    void aJobsListOfSecretsSignsWithEachAndIsMasked() throws Exception {
        JsonNode job = service.run(job("http", Map.of("url", target.url("/"), "secret", List.of(OWN, OLD))));

        Call call = target.calls().get(0);
        verify(OWN, call, "");
        verify(OLD, call, "");
        assertThatThrownBy(() -> verify(NEW, call, "")).isInstanceOf(WebhookVerificationException.class);
        assertThat(job.at("/input/secret")).hasToString("[\"***\",\"***\"]");
    }

    @Test
    void aCallbackIsSigned() throws Exception {
        String id = service.submit(httpJob(target.url("/")).put("callback", target.url("/done")));

        Call callback = target.awaitCalls("/done", 1).get(0);
        assertThat(callback.text()).contains(id);
        verify(NEW, callback, callback.text());
    }

    @Test
    void aCallbackMayBeAnHttpJobsInputWhoseCredentialsNoReadShows() throws Exception {
        var callback = Map.of(
                "url", target.url("/done"), "method", "PUT", "secret", OWN, "headers", Map.of("X-Key", "hunter2"));

        JsonNode job = service.run(httpJob(target.url("/")).putPOJO("callback", callback));

        Call call = target.awaitCalls("/done", 1).get(0);
        verify(OWN, call, call.text());
        assertThat(call.method()).isEqualTo("PUT");
        assertThat(call.header("X-Key")).isEqualTo("hunter2");
        assertThat(job.at("/callback/secret").asText()).isEqualTo("***");
        assertThat(job
                        + call.text()
                        + service.job(call.jobId())
                        + service.get("/jobs/" + job.get("id").asText()).body())
                .doesNotContain(OWN, "hunter2");
        assertThat(service.post("/v1/jobs", httpJob(target.url("/")).set("callback", job.get("callback")))
                        .problem(400))
                .contains("callback.", "mask");
    }

    @Test
    void aBadSecretStopsTheStartWithoutBeingPrinted() {
        Setup.Exit exit = Service.on(Store.MEMORY)
                .env("SLUICE_SIGNING_SECRETS", "hunter-2")
                .runToExit();

        assertThat(exit.code()).isNotZero();
        assertThat(exit.log()).contains("sluice.signing-secrets").doesNotContain("hunter-2", "\tat ");
    }

    private static void verify(String secret, Call call, String body) throws Exception {
        new Webhook(secret)
                .verify(
                        body,
                        Map.of(
                                "webhook-id", List.of(call.jobId()),
                                "webhook-timestamp", List.of(call.header("webhook-timestamp")),
                                "webhook-signature", List.of(call.header("webhook-signature"))));
    }

    private static String secret(char fill) {
        return "whsec_"
                + Base64.getEncoder()
                        .encodeToString(String.valueOf(fill).repeat(32).getBytes(UTF_8));
    }
}
