package dev.sluice.blackbox.harness;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.http.HttpHeaders;

/** An answer of the service. */
public record Reply(int status, HttpHeaders headers, String body) {

    public JsonNode json() {
        return Json.parse(body);
    }

    public String id() {
        return json().required("id").asText();
    }

    /** The header's first value, or null. */
    public String header(String name) {
        return headers.firstValue(name).orElse(null);
    }

    public Reply expect(int expected) {
        assertThat(status).as("status of the answer %.2000s", body).isEqualTo(expected);
        return this;
    }

    /** Checks that this is a well-formed RFC 9457 problem with the given status, and gives its detail. */
    public String problem(int expected) {
        expect(expected);
        assertThat(header("Content-Type")).startsWith("application/problem+json");
        JsonNode problem = json();
        assertThat(problem.path("status").asInt()).as(body).isEqualTo(expected);
        assertThat(problem.path("title").asText()).as(body).isNotBlank();
        if (expected == 429 || expected == 503) {
            assertThat(header("Retry-After")).as("Retry-After").matches("\\d+");
        }
        String detail = problem.path("detail").asText();
        assertThat(detail).isNotBlank().doesNotContain("Exception", "java.", "jakarta.", "fasterxml", "dev.sluice");
        return detail;
    }
}
