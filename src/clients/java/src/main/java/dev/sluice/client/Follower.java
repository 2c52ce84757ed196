package dev.sluice.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.client.spi.Transport.Request;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** Reads one job's server-sent events, and opens their stream again wherever it ends before the job does. */
final class Follower extends Spliterators.AbstractSpliterator<JobEvent> {

    /** Sluice writes to a stream every 15 seconds. */
    private static final Duration MOST_SILENCE = Duration.ofSeconds(45);

    private final Client client;
    private final Request request;

    // Any thread may close it. Only the one that reads touches the rest.
    private volatile InputStream stream = InputStream.nullInputStream();
    private volatile boolean closed;
    private BufferedReader lines = new BufferedReader(Reader.nullReader());
    private boolean begun;
    private @Nullable String lastId;

    private Follower(Client client, String path) {
        super(Long.MAX_VALUE, ORDERED | NONNULL);
        this.client = client;
        this.request = client.connection()
                .get(path)
                .header("Accept", "text/event-stream")
                .timeout(MOST_SILENCE);
    }

    static Stream<JobEvent> events(Client client, String path) {
        var follower = new Follower(client, path);
        return StreamSupport.stream(follower, false).onClose(follower::close);
    }

    @Override
    public boolean tryAdvance(Consumer<? super JobEvent> reader) {
        while (!closed) {
            Map<String, String> fields = read();
            if (fields.isEmpty()) {
                open();
                continue;
            }
            lastId = fields.get("id");
            JobEvent event = eventOf(fields);
            if (event instanceof JobEvent.StateChange change && change.state().isFinal()) {
                close();
            }
            if (event != null) {
                reader.accept(event);
                return true;
            }
        }
        return false;
    }

    private void open() {
        hangUp();
        if (begun) {
            // A replica that is shutting down ends a stream at once.
            Client.sleep(Duration.ofMillis(100));
        }
        begun = true;
        Request resuming = lastId == null ? request : request.header("Last-Event-ID", lastId);
        Optional<InputStream> opened = client.resend(
                () -> closed ? Optional.empty() : client.connection().follow(resuming), failure -> true);
        stream = opened.orElseGet(InputStream::nullInputStream);
        lines = new BufferedReader(new InputStreamReader(stream, UTF_8));
        if (opened.isEmpty() || closed) {
            close();
        }
    }

    /** The fields of the next whole event, or none if the stream has ended, broken or gone silent. */
    private Map<String, String> read() {
        var fields = new HashMap<String, String>();
        try {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                String[] field = line.split(":", 2);
                if (field.length == 2) {
                    fields.put(field[0], field[1].strip());
                } else if (line.isEmpty() && fields.containsKey("data")) {
                    return fields;
                }
            }
        } catch (IOException broken) {
            // To open it again shows what is wrong.
        }
        return Map.of();
    }

    private void close() {
        closed = true;
        hangUp();
    }

    private void hangUp() {
        try {
            stream.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Null for a kind that this client does not know. */
    private static @Nullable JobEvent eventOf(Map<String, String> fields) {
        JsonNode data = Json.parse(fields.getOrDefault("data", "").getBytes(UTF_8));
        return switch (fields.getOrDefault("event", "")) {
            case "state" ->
                new JobEvent.StateChange(
                        State.of(data),
                        data.path("attempt").asInt(),
                        data.path("error").textValue());
            case "progress" ->
                new JobEvent.Progress(
                        data.path("done").asLong(), data.path("total").asLong());
            case "log" -> LogLine.of(data);
            case "step" -> Step.of(data);
            default -> null;
        };
    }
}
