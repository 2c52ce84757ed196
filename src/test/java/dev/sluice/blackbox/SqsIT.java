package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Json.time;
import static dev.sluice.testkit.Waits.eventually;
import static java.time.ZoneOffset.UTC;
import static java.time.format.DateTimeFormatter.RFC_1123_DATE_TIME;
import static java.time.temporal.ChronoUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.within;
import static software.amazon.awssdk.services.sqs.model.QueueAttributeName.CONTENT_BASED_DEDUPLICATION;
import static software.amazon.awssdk.services.sqs.model.QueueAttributeName.FIFO_QUEUE;
import static software.amazon.awssdk.services.sqs.model.QueueAttributeName.MESSAGE_RETENTION_PERIOD;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.blackbox.harness.Claimer;
import dev.sluice.blackbox.harness.Client;
import dev.sluice.blackbox.harness.Json;
import dev.sluice.blackbox.harness.Reply;
import dev.sluice.blackbox.harness.Service;
import dev.sluice.blackbox.harness.Shared;
import dev.sluice.blackbox.harness.Sqs;
import dev.sluice.testkit.Store;
import java.time.Duration;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.Message;
import software.amazon.awssdk.services.sqs.model.MessageAttributeValue;
import software.amazon.awssdk.services.sqs.model.SqsException;

/** The SQS dialect, through the AWS SDK for Java, which checks both MD5s. */
class SqsIT {
    private final Service service = Sqs.shared(Store.SQLITE).get(0);
    private final String name = Sqs.newName();

    @AutoClose
    private final SqsClient sqs = Sqs.client(service);

    @Test
    void messageIsAJobThatItsIdFinds() {
        String url = sqs.createQueue(queue -> queue.queueName(name).attributes(Map.of(MESSAGE_RETENTION_PERIOD, "60")))
                .queueUrl();
        var attributes = Map.of(
                "text",
                        MessageAttributeValue.builder()
                                .dataType("String.é")
                                .stringValue("😀")
                                .build(),
                "Bytes",
                        MessageAttributeValue.builder()
                                .dataType("Binary")
                                .binaryValue(SdkBytes.fromUtf8String("\0é"))
                                .build());

        String id = sqs.sendMessage(send -> send.queueUrl(url).messageBody("é").messageAttributes(attributes))
                .messageId();

        assertThat(url).isEqualTo(service.url("/" + Sqs.ACCOUNT + "/" + name));
        assertThat(UUID.fromString(id).version()).isEqualTo(4);
        JsonNode job = service.job(id);
        assertThat(job.path("type").asText()).isEqualTo("sqs");
        assertThat(job.at("/input/MessageBody").asText()).isEqualTo("é");
        assertThat(Duration.between(time(job, "/createdAt"), time(job, "/expiresAt")))
                .hasSeconds(60);
        Message message = receive(sqs, url, 30).get(0);
        assertThat(service.list("/v1/workers"))
                .anyMatch(worker -> worker.path("name").asText().equals("sqs:" + name));
        assertThat(message.messageAttributes()).isEqualTo(attributes);
        sqs.deleteMessage(delete -> delete.queueUrl(url).receiptHandle(message.receiptHandle()));
        assertThat(service.state(id)).isEqualTo("succeeded");
    }

    @Test
    void fullQueueThrottlesAndItsSettingsLeaveWhatSqsKeeps() {
        String url = fifoQueue(sqs, "_" + name);
        sqs.tagQueue(tag -> tag.queueUrl(url).tags(Map.of("team", "a")));

        JsonNode settings = service.put("/v1/queues/_" + name + ".fifo", Map.of("capacity", 1, "whenFull", "reject"))
                .expect(200)
                .json();

        assertThat(settings.path("order").asText()).isEqualTo("key");
        assertThat(sqs.listQueueTags(tags -> tags.queueUrl(url)).tags()).containsEntry("team", "a");
        send(sqs, url, "first");
        assertThatExceptionOfType(SqsException.class)
                .isThrownBy(() -> send(sqs, url, "second"))
                .matches(SqsException::isThrottlingException)
                .matches(error -> error.numAttempts() > 1);
    }

    @Test
    void queueWithANameThatOnlySqsGivesIsListedClaimedFromAndDeleted() {
        String odd = "-" + name + "x".repeat(40);
        String url = sqs.createQueue(queue -> queue.queueName(odd)).queueUrl();
        send(sqs, url, "only");
        Claimer worker = new Claimer(service, name, "sqs");

        assertThat(service.list("/v1/jobs?queue=" + odd)).hasSize(1);
        service.get("/jobs?queue=" + odd).expect(200);
        assertThat(worker.claim(worker.ask().set("queues", Json.parse("[\"" + odd + "\"]"))))
                .hasSize(1);

        sqs.deleteQueue(queue -> queue.queueUrl(url));

        service.get("/v1/queues/" + odd).problem(404);
        service.put("/v1/queues/" + odd, Map.of()).problem(400);
    }

    @Test
    void messagesSurviveSigkillUnderABasePath() {
        try (Service own =
                        Sqs.on(Store.SQLITE).with("sluice.base-path", "/sluice").start();
                SqsClient client =
                        Sqs.builder(own.url("/sluice"), "sluice", Sqs.SECRET).build()) {
            String url = client.createQueue(queue -> queue.queueName(name)).queueUrl();
            send(client, url, "held");
            Message held = receive(client, url, 600).get(0);
            send(client, url, "waiting");

            own.kill();
            own.restart();

            assertThat(url).startsWith(own.url("/sluice/"));
            assertThat(receive(client, url, 600)).extracting(Message::body).containsExactly("waiting");
            client.changeMessageVisibility(change ->
                    change.queueUrl(url).receiptHandle(held.receiptHandle()).visibilityTimeout(0));
            assertThat(receive(client, url, 600)).extracting(Message::body).containsExactly("held");
        }
    }

    @Test
    void fifoOrderAndDeduplicationHoldAcrossReplicas() {
        List<SqsClient> replicas =
                Sqs.shared(Store.POSTGRES).stream().map(Sqs::client).toList();
        String url = fifoQueue(replicas.get(0), name);
        List<String> sent = IntStream.range(0, 40).mapToObj(Integer::toString).toList();
        List<String> handled = new CopyOnWriteArrayList<>();
        var consumers = replicas.stream()
                .map(replica -> CompletableFuture.runAsync(
                        () -> eventually().until(() -> {
                            for (Message message : receive(replica, url, 600)) {
                                handled.add(message.body());
                                replica.deleteMessage(
                                        delete -> delete.queueUrl(url).receiptHandle(message.receiptHandle()));
                            }
                            return handled.size() >= sent.size();
                        }),
                        work -> new Thread(work).start()))
                .toList();

        for (int i = 0; i < sent.size(); i++) {
            send(replicas.get(i % 2), url, sent.get(i));
            send(replicas.get(1 - i % 2), url, sent.get(i));
        }

        consumers.forEach(CompletableFuture::join);
        assertThat(handled).isEqualTo(sent);
        replicas.forEach(SqsClient::close);
    }

    @Test
    void wrongMissingOrStaleSignatureIsRefused() {
        try (SqsClient wrong = Sqs.builder(service.url(""), "sluice", "a guess").build();
                SqsClient unknown =
                        Sqs.builder(service.url(""), "nobody", Sqs.SECRET).build()) {
            assertRefused("SignatureDoesNotMatch", wrong::listQueues);
            assertRefused("InvalidClientTokenId", unknown::listQueues);
        }
        Client unsigned = service.anonymous().withHeader("X-Amz-Target", "AmazonSQS.ListQueues");
        Reply missing = unsigned.post("/", "{}").expect(403);
        assertThat(missing.header("x-amzn-query-error")).isEqualTo("MissingAuthenticationToken;Sender");
        assertThat(ZonedDateTime.parse(missing.header("Date"), RFC_1123_DATE_TIME))
                .isCloseTo(ZonedDateTime.now(UTC), within(10, MINUTES));
        Reply stale = unsigned.withHeader("X-Amz-Date", "20200101T000000Z")
                .withHeader(
                        "Authorization",
                        "AWS4-HMAC-SHA256 Credential=sluice/20200101/eu-west-1/sqs/aws4_request,"
                                + " SignedHeaders=host;x-amz-date;x-amz-target, Signature=00")
                .post("/", "{}");
        assertThat(stale.expect(403).body()).contains("Signature expired");
    }

    @Test
    void tokenKeepsToItsScopesAndQueues() {
        String orders = sqs.createQueue(queue -> queue.queueName("orders")).queueUrl();
        String other = sqs.createQueue(queue -> queue.queueName(name)).queueUrl();
        try (SqsClient sender =
                Sqs.builder(service.url(""), "sender", "the-senders-secret").build()) {
            send(sender, orders, "allowed");

            assertRefused("AccessDenied", () -> send(sender, other, "not its queue"));
            assertRefused("AccessDenied", () -> receive(sender, orders, 30));
            assertRefused("AccessDenied", () -> sender.purgeQueue(purge -> purge.queueUrl(orders)));
        }
        assertThat(receive(sqs, orders, 30)).extracting(Message::body).containsExactly("allowed");
    }

    @Test
    void queryProtocolIsToldToUpdateTheSdk() {
        Reply reply = service.anonymous()
                .withHeader("Content-Type", "application/x-www-form-urlencoded")
                .post("/", "Action=ListQueues");

        assertThat(reply.expect(400).body()).contains("<ErrorResponse", "update the AWS SDK");
    }

    @Test
    void itIsOffWithoutAnAccount() {
        Shared.service(Store.SQLITE)
                .withHeader("X-Amz-Target", "AmazonSQS.ListQueues")
                .post("/", "{}")
                .problem(405);
    }

    private static String fifoQueue(SqsClient client, String name) {
        return client.createQueue(queue -> queue.queueName(name + ".fifo")
                        .attributes(Map.of(FIFO_QUEUE, "true", CONTENT_BASED_DEDUPLICATION, "true")))
                .queueUrl();
    }

    private static void send(SqsClient client, String url, String body) {
        client.sendMessage(send -> send.queueUrl(url).messageBody(body).messageGroupId("group"));
    }

    private static List<Message> receive(SqsClient client, String url, int visibility) {
        return client.receiveMessage(receive -> receive.queueUrl(url)
                        .maxNumberOfMessages(10)
                        .visibilityTimeout(visibility)
                        .messageAttributeNames("All"))
                .messages();
    }

    private static void assertRefused(String code, ThrowingCallable call) {
        assertThatExceptionOfType(SqsException.class).isThrownBy(call).satisfies(error -> {
            assertThat(error.awsErrorDetails().errorCode()).isEqualTo(code);
            assertThat(error.statusCode()).isEqualTo(403);
        });
    }
}
