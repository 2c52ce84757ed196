package dev.sluice.blackbox;

import static dev.sluice.testkit.Waits.PATIENCE;
import static dev.sluice.testkit.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static software.amazon.awssdk.services.sqs.model.QueueAttributeName.FIFO_QUEUE;
import static software.amazon.awssdk.services.sqs.model.QueueAttributeName.REDRIVE_POLICY;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.blackbox.harness.Service;
import dev.sluice.blackbox.harness.Sqs;
import dev.sluice.testkit.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.Message;
import software.amazon.awssdk.services.sqs.model.SendMessageBatchRequestEntry;

/** SQS's queues and messages, as Sluice's own API, configuration file and metrics have them. */
class SqsOperationsIT {
    private final String name = Sqs.newName();

    @ParameterizedTest
    @EnumSource(Store.class)
    void putKeepsTheLimitsOfSqsUnlessItGivesOthers(Store store) {
        Service service = Sqs.shared(store).get(0);
        try (SqsClient sqs = Sqs.client(service)) {
            sqs.createQueue(queue -> queue.queueName(name));
        }

        assertThat(concurrencies(service, Map.of("capacity", 1_000_000))).containsExactly(120_000, 120_000);
        assertThat(concurrencies(service, Map.of("concurrency", 5))).containsExactly(5, 120_000);
        assertThat(concurrencies(service, Map.of())).containsExactly(120_000, 120_000);
    }

    @Test
    void declaredQueueIsFifoByItsName(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("sluice.yaml"), "queues: {orders.fifo: {capacity: 77}}");
        try (Service service = Sqs.on(Store.SQLITE).with("sluice.config", file).start();
                SqsClient sqs = Sqs.client(service)) {
            JsonNode declared = service.get("/v1/queues/orders.fifo").json();
            assertThat(declared.path("order").asText()).isEqualTo("key");
            assertThat(declared.path("concurrency").asInt()).isEqualTo(120_000);

            String url =
                    sqs.getQueueUrl(queue -> queue.queueName("orders.fifo")).queueUrl();
            for (String body : List.of("a", "a", "b")) {
                sqs.sendMessage(send ->
                        send.queueUrl(url).messageBody(body).messageGroupId("g").messageDeduplicationId(body));
            }

            assertThat(receive(sqs, url, 600)).extracting(Message::body).containsExactly("a");
            assertThat(receive(sqs, url, 600)).isEmpty();
            assertThat(service.count("orders.fifo", "queued")).isEqualTo(1);
            sqs.createQueue(queue -> queue.queueName("orders.fifo").attributes(Map.of(FIFO_QUEUE, "true")));
        }
    }

    @ParameterizedTest
    @EnumSource(Store.class)
    void waitByMessageIdIsAnsweredAtTheEnd(Store store) {
        List<Service> replicas = Sqs.shared(store);
        try (SqsClient sqs = Sqs.client(replicas.get(0))) {
            String url = sqs.createQueue(queue -> queue.queueName(name)).queueUrl();
            String id = sqs.sendMessage(
                            send -> send.queueUrl(url).messageBody("a").delaySeconds(1))
                    .messageId();
            var waiter = replicas.get(replicas.size() - 1).sendAsync("GET", "/v1/jobs/" + id + "?wait=5m", null);

            Message message = eventually()
                    .until(() -> receive(sqs, url, 600), found -> !found.isEmpty())
                    .get(0);
            sqs.deleteMessage(delete -> delete.queueUrl(url).receiptHandle(message.receiptHandle()));

            assertThat(waiter).succeedsWithin(PATIENCE);
            assertThat(waiter.join().json().path("state").asText()).isEqualTo("succeeded");
        }
    }

    @Test
    void deadLetterIsNeitherLateNorUnserved() {
        try (Service service = Sqs.on(Store.SQLITE).start();
                SqsClient sqs = Sqs.client(service)) {
            sqs.createQueue(queue -> queue.queueName("dead"));
            String policy = """
                    {"deadLetterTargetArn": "arn:aws:sqs:eu-west-1:%s:dead", "maxReceiveCount": 1}""".formatted(Sqs.ACCOUNT);
            String url = sqs.createQueue(queue -> queue.queueName("source").attributes(Map.of(REDRIVE_POLICY, policy)))
                    .queueUrl();
            sqs.sendMessage(send -> send.queueUrl(url).messageBody("poison"));
            eventually().until(() -> receive(sqs, url, 0).isEmpty() && service.count("dead", "queued") == 1);

            String unread = sqs.createQueue(queue -> queue.queueName("unread")).queueUrl();
            var two = Stream.of("a", "b")
                    .map(id -> SendMessageBatchRequestEntry.builder()
                            .id(id)
                            .messageBody(id)
                            .build())
                    .toList();
            sqs.sendMessageBatch(batch -> batch.queueUrl(unread).entries(two));

            eventually()
                    .untilAsserted(() -> assertThat(service.get("/q/metrics").body())
                            .containsPattern("sluice_queue_oldest_waiting_seconds\\{queue=\"unread\",?} [1-9]")
                            .containsPattern("sluice_queue_oldest_waiting_seconds\\{queue=\"dead\",?} 0(\\.0)?\n")
                            .containsPattern("sluice_jobs_unserved\\{type=\"sqs\",?} 2(\\.0)?\n"));
        }
    }

    private List<Integer> concurrencies(Service service, Map<String, ?> settings) {
        JsonNode queue = service.put("/v1/queues/" + name, settings).expect(200).json();
        return List.of(
                queue.path("concurrency").asInt(), queue.path("keyConcurrency").asInt());
    }

    private static List<Message> receive(SqsClient sqs, String url, int visibility) {
        return sqs.receiveMessage(receive -> receive.queueUrl(url).visibilityTimeout(visibility))
                .messages();
    }
}
