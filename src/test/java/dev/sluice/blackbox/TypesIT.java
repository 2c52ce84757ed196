package dev.sluice.blackbox;

import static dev.sluice.testkit.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.blackbox.harness.Claimer;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TypesIT extends WithWorkers {

    @Test
    void jobsTakeTheDefaultsOfTheirType() {
        replica.put("/v1/types/" + type, Map.of("timeout", "2h", "retry", Map.of("attempts", 7)))
                .expect(200);

        JsonNode plain = replica.job(replica.submit(work()));
        JsonNode own = replica.job(replica.submit(work().put("timeout", "5m")));

        assertThat(plain.path("timeout").asText()).isEqualTo("2h");
        assertThat(plain.at("/retry/attempts").asInt()).isEqualTo(7);
        assertThat(own.path("timeout").asText()).isEqualTo("5m");
        eventually()
                .untilAsserted(
                        () -> assertThat(service.job(service.submit(work())).path("timeout"))
                                .isEqualTo(plain.path("timeout")));
    }

    @Test
    void typeCanBePutBackAsItWasRead() {
        service.put("/v1/types/" + type, Map.of("timeout", "2h")).expect(200);
        JsonNode read = replica.get("/v1/types/" + type).expect(200).json();

        assertThat(replica.put("/v1/types/" + type, read).expect(200).json()).isEqualTo(read);
        assertThat(service.list("/v1/types")).contains(read);
    }

    @Test
    void undeclaredTypeIsRefusedWithTheWayToDeclareIt() {
        String detail =
                service.post("/v1/jobs", work().put("type", "new-" + queue)).problem(400);

        assertThat(detail).contains("new-" + queue, "/v1/types");
    }

    @Test
    void claimDeclaresItsTypesAndKeepsTheirDefaults() {
        service.put("/v1/types/" + type, Map.of("timeout", "2h")).expect(200);
        ObjectNode ask = worker.ask();
        ask.withArray("types").add("new-" + queue);

        assertThat(worker.claim(ask)).isEmpty();

        replica.submit(work().put("type", "new-" + queue));
        assertThat(replica.get("/v1/types/" + type).json().path("timeout").asText())
                .isEqualTo("2h");
    }

    @Test
    void deletedTypeTakesNoMoreJobs() {
        service.submit(work());
        assertThat(service.delete("/v1/types/" + type).problem(409)).contains("unfinished");
        finish(List.of(other.next()));

        service.delete("/v1/types/" + type).expect(204);

        replica.get("/v1/types/" + type).problem(404);
        service.post("/v1/jobs", work()).problem(400);
        service.delete("/v1/types/" + type).problem(404);
    }

    @Test
    void builtInTypesAreListedAndCannotBeChangedOrClaimed() {
        assertThat(service.list("/v1/types"))
                .extracting(listed -> listed.path("name").asText())
                .contains("http", "fetch", "report");

        assertThat(service.put("/v1/types/http", "{}").problem(409)).contains("http");
        assertThat(service.delete("/v1/types/http").problem(409)).contains("http");
        assertThat(service.post("/v1/claims", new Claimer(service, "thief", "http").ask())
                        .problem(400))
                .contains("http");
    }

    @Test
    void wrongTypeIsRefused() {
        assertThat(service.put("/v1/types/" + type, Map.of("timeout", "soon")).problem(400))
                .contains("timeout");
        assertThat(service.put("/v1/types/" + type, Map.of("timeot", "1s")).problem(400))
                .contains("timeot");
        service.put("/v1/types/a%20b", "{}").problem(400);
    }
}
