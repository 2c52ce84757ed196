package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Json.ids;
import static dev.sluice.blackbox.harness.Json.retrying;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.sluice.blackbox.harness.Call;
import dev.sluice.blackbox.harness.Reply;
import io.vertx.core.buffer.Buffer;
import java.net.URLEncoder;
import java.nio.charset.Charset;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What goes in comes out unchanged, whichever store holds it in between. */
class PayloadsIT extends OnEveryStore {

    static final String AWKWARD_JSON = "{\"z\":9007199254740993,\"a\":1.10,\"m\":1e400,\"b\":[-0.0,{\"y\":1,\"x\":2}]}";

    @Test
    void digitsAndKeyOrderSurviveEveryAttemptAndARead() {
        target.on("/hook", call -> call.reply(call.number() == 1 ? 500 : 200));
        ObjectNode job = retrying(2, job("/hook"));
        job.withObject("input").putRawValue("body", new RawValue(AWKWARD_JSON));

        String id = service.submit(job);
        service.awaitState(id, "succeeded");

        assertThat(target.calls()).extracting(Call::text).containsExactly(AWKWARD_JSON, AWKWARD_JSON);
        assertThat(replica.get("/v1/jobs/" + id).body()).contains(AWKWARD_JSON);
    }

    @Test
    void nulIsKeptInABodyAndInAResponse() {
        target.on("/echo", call -> call.reply(200, call.text()));
        ObjectNode job = job("/echo");
        job.withObject("input").put("body", "a\0b");

        JsonNode done = service.run(job);

        assertThat(target.calls()).extracting(Call::text).containsExactly("a\0b");
        assertThat(done.at("/input/body").asText()).isEqualTo("a\0b");
        assertThat(done.at("/result/body").asText()).isEqualTo("a\0b");
    }

    @Test
    void nulInTheResponseOfAFailedAttemptDoesNotKeepItFromBeingRecorded() {
        target.on("/bad", call -> call.reply(400, "a\0b"));

        JsonNode done = service.run(job("/bad"));

        assertThat(done.path("state").asText()).isEqualTo("failed");
        assertThat(target.calls()).hasSize(1);
    }

    @Test
    void nulInAKeyOrALookUpIsRefused() {
        assertThat(service.post("/v1/jobs", job("/hook").put("key", "a\0b")).problem(400))
                .contains("key");
        for (String path :
                List.of("jobs?key=a%00b", "jobs?batch=a%00b", "jobs/a%00b", "batches/a%00b", "queues/a%00b")) {
            Reply reply = service.get("/v1/" + path);
            assertThat(reply.status()).as("%s gave %s", path, reply.body()).isIn(400, 404);
        }
    }

    @Test
    void pictureAsAResponseIsStored() throws Exception {
        byte[] png = HexFormat.of().parseHex("89504e470d0a1a0a0000000d49484452ffd8fffe00c0eda080");
        answerWith("image/png", png);

        JsonNode page = service.run(job("/page")).path("result");

        assertThat(page.path("bytes").asInt()).isEqualTo(png.length);
        assertThat(page.path("sha256").asText())
                .isEqualTo(HexFormat.of()
                        .formatHex(MessageDigest.getInstance("SHA-256").digest(png)));
        assertThat(target.calls()).hasSize(1);
    }

    @Test
    void emojiAcrossTheKeepLimitIsLeftOutWhole() {
        answerWith("text/plain; charset=utf-8", "abc😀def".getBytes(UTF_8));
        ObjectNode job = job("/page");
        job.withObject("input").put("keep", 5);

        JsonNode page = service.run(job).path("result");

        assertThat(page.path("body").asText()).isEqualTo("abc");
        assertThat(page.path("truncated").asBoolean()).isTrue();
        assertThat(target.calls()).hasSize(1);
    }

    @Test
    void responseInAnotherCharsetIsStoredAsItsText() {
        answerWith("text/plain; charset=windows-1252", "café €5".getBytes(Charset.forName("windows-1252")));

        assertThat(service.run(job("/page")).at("/result/body").asText()).isEqualTo("café €5");
        assertThat(target.calls()).hasSize(1);
    }

    @Test
    void keysAreOnlyText() {
        for (String key : List.of("List<Order> & \"Q1\"", "a/b #1 50%", "café 😀", "CAFÉ 😀", "'; --", "%", "_")) {
            String id = service.run(job("/hook").put("key", key)).path("id").asText();

            List<JsonNode> found = replica.list("/v1/jobs?queue=" + queue + "&key=" + URLEncoder.encode(key, UTF_8));

            assertThat(ids(found)).as(key).containsExactly(id);
            assertThat(found.get(0).path("key").asText()).isEqualTo(key);
        }
    }

    @Test
    void jobJustUnderTheLimitIsDeliveredWhole() {
        String body = "x".repeat((1 << 20) - 1024);
        ObjectNode job = job("/hook");
        job.withObject("input").put("body", body);

        service.awaitState(service.submit(job), "succeeded");

        assertThat(target.calls().get(0).bytes()).hasSize(body.length());
    }

    private void answerWith(String contentType, byte[] body) {
        target.on(
                "/page",
                call -> call.response().putHeader("Content-Type", contentType).end(Buffer.buffer(body)));
    }
}
