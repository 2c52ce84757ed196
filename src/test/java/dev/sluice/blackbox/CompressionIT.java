package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Json.httpJob;
import static dev.sluice.blackbox.harness.Json.job;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.blackbox.harness.Client;
import dev.sluice.blackbox.harness.Shared;
import dev.sluice.blackbox.harness.Target;
import dev.sluice.testkit.Store;
import io.vertx.core.buffer.Buffer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Bodies that come compressed, unasked. */
class CompressionIT {
    private static final String TEXT = "k,v\na,1\na,2\n";
    private static final byte[] PLAIN = TEXT.getBytes(UTF_8);

    final Client service = Shared.service(Store.MEMORY);

    @AutoClose
    final Target target = new Target();

    static Stream<Arguments> codings() throws IOException {
        return Stream.of(
                Arguments.of("gzip", gzip(PLAIN)),
                Arguments.of("X-Gzip", gzip(PLAIN)),
                Arguments.of("deflate", deflate(false)),
                Arguments.of("deflate", deflate(true)),
                Arguments.of("deflate, gzip", gzip(deflate(false))),
                Arguments.of("br", HexFormat.of().parseHex("8b05806b2c760a612c310a612c320a03")),
                Arguments.of("utf-8", PLAIN));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("codings")
    void aPageAndAReportSeeThePlainBody(String coding, byte[] body) {
        String url = serve(coding, body);

        assertThat(service.run(httpJob(url)).at("/result/body").asText()).isEqualTo(TEXT);
        assertThat(report(url).get("result")).isEqualTo(plainReport());
    }

    @Test
    void aReportReadsAGzipFile() throws IOException {
        assertThat(report(serve("identity", gzip(PLAIN))).get("result")).isEqualTo(plainReport());
    }

    @Test
    void aCodingThatCannotBeReadShowsNoGarbage() {
        String url = serve("zstd", HexFormat.of().parseHex("28b52ffd"));

        JsonNode page =
                service.awaitState(service.submit(httpJob(url)), "succeeded").get("result");

        assertThat(page.get("body").asText()).isEmpty();
        assertThat(page.get("truncated").asBoolean()).isTrue();
        assertThat(report(url).get("error").asText()).contains("cannot be inflated");
    }

    private JsonNode plainReport() {
        JsonNode job = report(serve("identity", PLAIN));
        assertThat(job.get("state").asText()).isEqualTo("succeeded");
        return job.get("result");
    }

    private JsonNode report(String url) {
        return service.run(job("report", Map.of("urls", List.of(url), "groupBy", List.of("k"))));
    }

    private String serve(String coding, byte[] body) {
        return target.on(
                "/",
                call -> call.response().putHeader("Content-Encoding", coding).end(Buffer.buffer(body)));
    }

    private static byte[] gzip(byte[] bytes) throws IOException {
        var packed = new ByteArrayOutputStream();
        try (var out = new GZIPOutputStream(packed)) {
            out.write(bytes);
        }
        return packed.toByteArray();
    }

    private static byte[] deflate(boolean bare) throws IOException {
        var packed = new ByteArrayOutputStream();
        try (var out = new DeflaterOutputStream(packed, new Deflater(Deflater.DEFAULT_COMPRESSION, bare))) {
            out.write(PLAIN);
        }
        return packed.toByteArray();
    }
}
