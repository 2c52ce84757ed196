package programs;

import dev.sluice.client.Batch;
import dev.sluice.client.Client;
import dev.sluice.client.NewJob;
import dev.sluice.client.Retry;
import dev.sluice.client.SluiceException;
import dev.sluice.client.StoredJob;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** The producer that the black-box suite runs. Arguments: URL, queue, and what to do. */
public final class TestProducer {

    private final Client client;
    private final String queue;

    private TestProducer(Client client, String queue) {
        this.client = client;
        this.queue = queue;
    }

    public static void main(String[] args) {
        var producer = new TestProducer(new Client(args[0]), args[1]);
        System.out.println(
                switch (args[2]) {
                    case "one" ->
                        producer.client.submit(producer.job("echo", "café")).id();
                    case "fields" -> producer.fields();
                    case "workflow" -> producer.workflow();
                    default -> producer.refused();
                });
    }

    private String fields() {
        client.declare("echo");
        client.submit(unique("first"));
        StoredJob job = client.submit(unique("second").onDuplicate(NewJob.OnDuplicate.REPLACE));
        StoredJob dated = client.submit(job("echo", null)
                .runAt(Instant.parse("2035-01-01T00:00:00Z"))
                .expiresAt(Instant.parse("2035-01-02T00:00:00Z"))
                .timeout(Duration.ofSeconds(90))
                .retry(Retry.attempts(4).backoff(Duration.ofMillis(1500)).maxBackoff(Duration.ofMinutes(1))));
        return job.id() + " " + client.cancel(dated.id()).id();
    }

    private NewJob unique(String input) {
        return job("echo", input)
                .key("acme")
                .unique("only")
                .priority(7)
                .labels(Map.of("order_id", "4711"))
                .delay(Duration.ofHours(1))
                .expires(Duration.ofHours(2));
    }

    private String workflow() {
        Batch batch = client.batch(List.of(
                job("split", 150).name("split"),
                job("gather", null).name("gather").after("split"),
                job("echo", null).after("gather").when(NewJob.When.FAILED)));
        Batch ended = client.getBatch(batch.id(), Duration.ofMinutes(2));
        return client.get(batch.jobs().get(1)).result() + " " + ended.json().at("/counts/cancelled");
    }

    private String refused() {
        try {
            return client.submit(job("echo", null).priority(99)).id();
        } catch (SluiceException e) {
            return e.status() + " " + e.getMessage();
        }
    }

    private NewJob job(String type, Object input) {
        return NewJob.of(type, input).queue(queue);
    }
}
