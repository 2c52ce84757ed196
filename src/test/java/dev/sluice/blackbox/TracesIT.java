package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Json.batch;
import static dev.sluice.blackbox.harness.Json.httpJob;
import static dev.sluice.blackbox.harness.Json.job;
import static dev.sluice.blackbox.harness.Json.retrying;
import static dev.sluice.testkit.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.ByteString;
import dev.sluice.blackbox.harness.Call;
import dev.sluice.blackbox.harness.Claimer;
import dev.sluice.blackbox.harness.Client;
import dev.sluice.blackbox.harness.Service;
import dev.sluice.blackbox.harness.Target;
import dev.sluice.testkit.Store;
import io.opentelemetry.proto.collector.trace.v1.ExportTraceServiceRequest;
import io.opentelemetry.proto.common.v1.KeyValue;
import io.opentelemetry.proto.trace.v1.Span;
import io.opentelemetry.proto.trace.v1.Status.StatusCode;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Spans, as an OTLP receiver gets them. */
class TracesIT {
    private static final String TRACE = "0af7651916cd43dd8448eb211c80319c";
    private static final String CALLER = "00-" + TRACE + "-b7ad6b7169203331-01";

    @AutoClose
    static Target receiver;

    @AutoClose
    static Service service;

    static Client traced;

    @AutoClose
    final Target target = new Target();

    @BeforeAll
    static void start() {
        receiver = new Target();
        receiver.on("/v1/traces", call -> call.reply(200));
        service = Service.on(Store.SQLITE)
                .env("OTEL_EXPORTER_OTLP_ENDPOINT", receiver.url(""))
                .env("OTEL_EXPORTER_OTLP_HEADERS", "x-team=the%20shop%2C+$$ , x-key=YQ==")
                .env("OTEL_RESOURCE_ATTRIBUTES", "service.name=jobs,team=the%20shop")
                .env("OTEL_TRACES_EXPORTER", "otlp")
                .env("OTEL_METRICS_EXPORTER", "otlp")
                .env("OTEL_PROPAGATORS", "b3")
                .env("OTEL_BSP_SCHEDULE_DELAY", "100")
                .with("sluice.commands.trace", "printenv,TRACEPARENT")
                .start();
        traced = service.withHeader("traceparent", CALLER).withHeader("tracestate", "shop=7");
    }

    @Test
    void theSubmitAndEachAttemptContinueTheCallersTraceIntoTheTarget() throws IOException {
        String url = target.on("/", call -> call.reply(call.number() == 1 ? 503 : 200));

        traced.run(retrying(2, httpJob(url)));

        Span first = span(target.calls().get(0).header("traceparent"));
        Span second = span(target.calls().get(1).header("traceparent"));
        Span submit = parent(first);
        assertThat(first.getName()).isEqualTo("process http");
        assertThat(first.getStatus().getMessage()).contains("503");
        assertThat(second.getStatus().getCode()).isEqualTo(StatusCode.STATUS_CODE_UNSET);
        assertThat(second.getSpanId()).isNotEqualTo(first.getSpanId());
        assertThat(parent(second)).isEqualTo(submit);
        assertThat(submit.getName()).isEqualTo("submit http");
        assertThat(traceparent(submit.getTraceId(), submit.getParentSpanId())).isEqualTo(CALLER);
        assertThat(target.calls().get(1).header("tracestate")).isEqualTo("shop=7");
        assertThat(receiver.calls().get(0).header("x-team")).isEqualTo("the shop,+$$");
        assertThat(receiver.calls().get(0).header("x-key")).isEqualTo("YQ==");
        assertThat(attributes(ExportTraceServiceRequest.parseFrom(
                                receiver.calls().get(0).bytes())
                        .getResourceSpans(0)
                        .getResource()
                        .getAttributesList()))
                .contains("service.name=jobs", "team=the shop");
        assertThat(attributes(submit.getAttributesList()))
                .contains(
                        "messaging.system=sluice",
                        "messaging.operation.name=submit",
                        "messaging.operation.type=send",
                        "messaging.destination.name=default");
        assertThat(attributes(first.getAttributesList()))
                .contains("messaging.operation.name=process", "error.type=_OTHER");
        assertThat(attributes(second.getAttributesList())).noneMatch(pair -> pair.startsWith("error.type"));
    }

    @Test
    void variablesForTracesAloneComeFirstAndTheirEndpointIsUsedAsItIs() {
        try (Service alone = Service.on(Store.MEMORY)
                .env("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", target.url("/spans?tenant=7"))
                .env("OTEL_EXPORTER_OTLP_HEADERS", "x-team=all")
                .env("OTEL_EXPORTER_OTLP_TRACES_HEADERS", "x-team=traces")
                .env("OTEL_TRACES_SAMPLER", "ALWAYS_ON")
                .env("OTEL_BSP_SCHEDULE_DELAY", "100")
                .start()) {
            alone.withHeader("traceparent", CALLER.replaceFirst("01$", "00")).run(httpJob(target.url("/")));

            Call export = target.awaitCalls("/spans", 1).get(0);
            assertThat(export.request().query()).isEqualTo("tenant=7");
            assertThat(export.header("x-team")).isEqualTo("traces");
            assertThat(target.calls("/").get(0).header("traceparent")).endsWith("-01");
        }
    }

    @Test
    void theExporterNoneTurnsTracesOff() {
        try (Service off = Service.on(Store.MEMORY)
                .env("OTEL_EXPORTER_OTLP_ENDPOINT", target.url(""))
                .env("OTEL_TRACES_EXPORTER", "none")
                .env("OTEL_SDK_DISABLED", "false")
                .env("OTEL_METRICS_EXPORTER", "otlp")
                .env("OTEL_PROPAGATORS", "b3")
                .start()) {
            off.withHeader("traceparent", CALLER).run(httpJob(target.url("/")));
            off.stop();

            assertThat(target.calls())
                    .extracting(call -> call.header("traceparent"))
                    .containsExactly(CALLER);
        }
    }

    @Test
    void aCommandGetsItsAttemptsSpan() {
        JsonNode job = traced.run(job("command", Map.of("name", "trace")));

        String traceparent = job.at("/result/stdout").asText().strip();
        assertThat(traceparent).contains(TRACE);
        assertThat(span(traceparent).getName()).isEqualTo("process command");
    }

    @Test
    void aWorkersAttemptHasASpanEvenAcrossARestart() {
        service.put("/v1/types/resize", Map.of());
        Claimer worker = new Claimer(service, "w1", "resize");
        traced.submit(job("resize", Map.of()));
        JsonNode claimed = worker.next();

        service.restart();
        worker.settle(Claimer.succeeded(claimed));

        Span attempt = span(claimed.get("traceparent").asText());
        assertThat(parent(attempt).getName()).isEqualTo("submit resize");
        assertThat(claimed.get("tracestate").asText()).isEqualTo("shop=7");
    }

    @Test
    void workThatCameInNoTraceStartsOne() {
        service.post("/v1/batches", batch(List.of(httpJob(target.url("/member")))))
                .expect(202);
        service.put("/v1/schedules/yearly", Map.of("cron", "@yearly", "job", httpJob(target.url("/fired"))));
        service.post("/v1/schedules/yearly/run");

        assertThat(parent(span(target.awaitCalls("/member", 1).get(0).header("traceparent")))
                        .getName())
                .isEqualTo("submit batch");
        assertThat(span(target.awaitCalls("/fired", 1).get(0).header("traceparent"))
                        .getParentSpanId())
                .isEmpty();
    }

    @Test
    void aTraceThatIsNotSampledStaysSo() {
        service.withHeader("traceparent", CALLER.replaceFirst("01$", "00")).run(httpJob(target.url("/")));

        assertThat(target.calls().get(0).header("traceparent")).contains(TRACE).endsWith("-00");
    }

    @Test
    void spansAlsoTravelByGrpc() throws Exception {
        Vertx vertx = Vertx.vertx();
        CompletableFuture<byte[]> export = new CompletableFuture<>();
        HttpServer collector = vertx.createHttpServer()
                .requestHandler(call -> call.body().onSuccess(body -> {
                    // A message follows its flag and its length.
                    export.complete(body.getBytes(5, body.length()));
                    call.response()
                            .putHeader("content-type", "application/grpc")
                            .putTrailer("grpc-status", "0")
                            .end();
                }))
                .listen(0, "127.0.0.1")
                .toCompletionStage()
                .toCompletableFuture()
                .get();
        try (Service overGrpc = Service.on(Store.MEMORY)
                .env("OTEL_EXPORTER_OTLP_ENDPOINT", "http://127.0.0.1:" + collector.actualPort())
                .env("OTEL_EXPORTER_OTLP_PROTOCOL", "grpc")
                .with("quarkus.otel.bsp.schedule.delay", "100ms")
                .start()) {
            overGrpc.run(httpJob(target.url("/")));

            eventually().until(export::isDone);
            assertThat(ExportTraceServiceRequest.parseFrom(export.get())
                            .getResourceSpans(0)
                            .getScopeSpans(0)
                            .getSpans(0)
                            .getName())
                    .isIn("submit http", "process http");
        } finally {
            vertx.close();
        }
    }

    private static List<String> attributes(List<KeyValue> all) {
        return all.stream()
                .map(each -> each.getKey() + "=" + each.getValue().getStringValue())
                .toList();
    }

    private static Span parent(Span child) {
        return span(traceparent(child.getTraceId(), child.getParentSpanId()));
    }

    private static Span span(String traceparent) {
        return eventually()
                .alias("the span " + traceparent)
                .until(
                        () -> spans().stream()
                                .filter(span -> traceparent(span.getTraceId(), span.getSpanId())
                                        .equals(traceparent))
                                .findAny()
                                .orElse(null),
                        Objects::nonNull);
    }

    private static List<Span> spans() throws IOException {
        List<Span> spans = new ArrayList<>();
        for (Call call : receiver.calls("/v1/traces")) {
            ExportTraceServiceRequest.parseFrom(call.bytes())
                    .getResourceSpansList()
                    .forEach(resource ->
                            resource.getScopeSpansList().forEach(scope -> spans.addAll(scope.getSpansList())));
        }
        return spans;
    }

    private static String traceparent(ByteString trace, ByteString span) {
        HexFormat hex = HexFormat.of();
        return "00-" + hex.formatHex(trace.toByteArray()) + "-" + hex.formatHex(span.toByteArray()) + "-01";
    }
}
