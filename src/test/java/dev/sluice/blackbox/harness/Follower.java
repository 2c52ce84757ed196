package dev.sluice.blackbox.harness;

import static dev.sluice.testkit.Host.unchecked;
import static dev.sluice.testkit.Waits.PATIENCE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.net.HttpURLConnection;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads a job's server-sent events. */
public final class Follower implements AutoCloseable {
    public record Event(String id, String name, JsonNode data) {
        /** Such as {@code state running} or {@code step charge succeeded}. */
        public String brief() {
            return Stream.concat(
                            Stream.of(name),
                            Stream.of("name", "state", "text", "done")
                                    .filter(data::has)
                                    .map(field -> data.get(field).asText()))
                    .collect(Collectors.joining(" "));
        }
    }

    private final HttpURLConnection connection;
    private final BufferedReader lines;

    /** With an empty {@code lastEventId} it begins at the start. */
    public Follower(Client service, String job, String lastEventId) {
        connection = unchecked(() -> (HttpURLConnection)
                URI.create(service.url("/v1/jobs/" + job + "/events")).toURL().openConnection());
        connection.setReadTimeout(Math.toIntExact(PATIENCE.toMillis()));
        connection.setRequestProperty("Accept", "text/event-stream");
        connection.setRequestProperty("Last-Event-ID", lastEventId);
        lines = unchecked(() -> new BufferedReader(new InputStreamReader(connection.getInputStream(), UTF_8)));
        assertThat(connection.getContentType()).isEqualTo("text/event-stream");
    }

    /** Null once the stream has ended. */
    public Event next() {
        Map<String, String> fields = new HashMap<>();
        for (String line = unchecked(lines::readLine); line != null; line = unchecked(lines::readLine)) {
            if (line.isEmpty() && !fields.isEmpty()) {
                return new Event(fields.get("id"), fields.get("event"), Json.parse(fields.get("data")));
            } else if (!line.isEmpty() && !line.startsWith(":")) {
                String[] field = line.split(": ", 2);
                assertThat(fields.put(field[0], field[1])).as(line).isNull();
            }
        }
        return null;
    }

    public List<Event> rest() {
        return Stream.generate(this::next).takeWhile(Objects::nonNull).toList();
    }

    @Override
    public void close() {
        connection.disconnect();
    }
}
