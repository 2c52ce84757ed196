package dev.sluice.client;

import dev.sluice.client.spi.Transport.Request;
import java.util.Map;
import java.util.UUID;

/** A job as it was when it was enqueued. However often it is sent, it is stored once. */
final class Submission {
    final NewJob job;
    final byte[] json;
    final Map<String, String> trace;

    private final String idempotencyKey = UUID.randomUUID().toString();

    Submission(NewJob job, byte[] json, Map<String, String> trace) {
        this.job = job;
        this.json = json;
        this.trace = trace;
    }

    /** It waits out an outage. For room it waits only as long as the queue says, so that a full one pushes back. */
    String submit(Client client) {
        return post(client, "/v1/jobs");
    }

    /** Gives the id that a later submit will. */
    String reserve(Client client) {
        return post(client, "/v1/jobs/reservations");
    }

    private String post(Client client, String path) {
        Request request = client.connection().request("POST", path, json).header("Idempotency-Key", idempotencyKey);
        for (Map.Entry<String, String> header : trace.entrySet()) {
            request = request.header(header.getKey(), header.getValue());
        }
        return client.call(request, answer -> answer.has("id"), failure -> failure.status() != 429)
                .path("id")
                .asText();
    }
}
