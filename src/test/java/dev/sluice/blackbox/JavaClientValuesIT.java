package dev.sluice.blackbox;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.blackbox.harness.Background;
import dev.sluice.blackbox.harness.Client;
import dev.sluice.blackbox.harness.Json;
import dev.sluice.blackbox.harness.Language;
import dev.sluice.blackbox.harness.Shared;
import dev.sluice.testkit.Store;
import io.smallrye.mutiny.Uni;
import java.util.ArrayList;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What the Java client takes for a value, and what it does not. */
class JavaClientValuesIT {

    private final Client service = Shared.service(Store.SQLITE);
    private final String queue = service.newQueue(Map.of());

    @AutoClose
    private Background worker;

    @Test
    void lazyValueIsAwaitedOrRefusedWhateverTheMapper() {
        var command = new ArrayList<>(Language.JAVA.script("""
                import com.fasterxml.jackson.databind.*;
                import dev.sluice.client.*;
                import io.smallrye.mutiny.Uni;
                import java.util.List;
                import java.util.concurrent.*;

                class Lazy {
                    public static void main(String[] args) {
                        var lenient = new ObjectMapper().disable(SerializationFeature.FAIL_ON_EMPTY_BEANS);
                        new Worker(new Client().withMapper(lenient)).queues(args[0])
                                .job("lazy", String.class, job -> switch (job.input()) {
                                    case "uni" -> Uni.createFrom().item(() -> "done");
                                    case "failing uni" -> Uni.createFrom().failure(JobException.permanent("hopeless"));
                                    case "hidden uni" -> List.of(Uni.createFrom().item(1));
                                    case "hidden future" -> List.of(new CompletableFuture<>());
                                    default -> new SubmissionPublisher<>();
                                }).run();
                    }
                }"""));
        int classPath = command.indexOf("-cp") + 1;
        command.set(classPath, command.get(classPath) + ":" + JavaClientIT.jarOf(Uni.class));
        command.add(queue);
        service.put("/v1/types/lazy", "{}");
        worker = new Background(command, Map.of("SLUICE_URL", service.url("")));

        assertThat(end("uni", "succeeded").path("result").asText()).isEqualTo("done");
        assertThat(failureForGood("failing uni")).contains("hopeless");
        assertThat(failureForGood("hidden uni")).contains("is no value");
        assertThat(failureForGood("hidden future")).contains("is no value");
        assertThat(failureForGood("publisher")).contains("SubmissionPublisher", "Return a value");
    }

    @Test
    void newJobIsAValue() {
        worker = new Background(Language.JAVA.script("""
                import dev.sluice.client.*;
                import java.time.Duration;
                import java.util.*;

                class Compare {
                    public static void main(String[] args) {
                        NewJob plain = NewJob.of("mail", Map.of("to", "ada"));
                        NewJob job = plain.key("acme").retry(Retry.attempts(2)).delay(Duration.ofMinutes(1));
                        NewJob same = plain.delay(Duration.ofSeconds(60)).retry(Retry.attempts(2)).key("acme");
                        System.out.println(new HashSet<>(List.of(job, same, plain, job.retry(Retry.attempts(3)))).size());
                        System.out.println(List.of(job.type(), job.input(), job.key(), job.delay(), plain.key()));
                        System.out.println(plain.retry(Retry.attempts(2)));
                    }
                }"""), Map.of());

        assertThat(worker.result()).isEqualTo("""
                3
                [mail, {to=ada}, Optional[acme], Optional[PT1M], Optional.empty]
                NewJob{type=mail, input={to=ada}, retry=Retry{"attempts":2}}""");
    }

    private JsonNode end(String input, String state) {
        return service.awaitState(
                service.submit(Json.job("lazy", "null").put("queue", queue).put("input", input)), state);
    }

    private String failureForGood(String input) {
        JsonNode job = end(input, "failed");
        assertThat(job.path("attempts")).hasSize(1);
        return job.path("error").asText();
    }
}
