package dev.sluice.store.sql;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.sluice.job.Attempt;
import dev.sluice.job.Claim;
import dev.sluice.job.ClaimStatus;
import dev.sluice.job.json.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A job's attempts as {@code [[number, started, ended or 0, error, secret, worker, claim], ...]}. One that was
 * paused has how at its end. Format 1 has only the first four of each.
 */
record AttemptsJson(List<Attempt> attempts) implements Session.Encoded {
    @Override
    public String text() {
        StringBuilder json = new StringBuilder(96 * attempts.size());
        for (Attempt attempt : attempts) {
            json.append(json.isEmpty() ? "[[" : ",[")
                    .append(attempt.number())
                    .append(',')
                    .append(attempt.startedAt().toEpochMilli())
                    .append(',')
                    .append(attempt.endedAt() == null ? 0 : attempt.endedAt().toEpochMilli());
            text(json, attempt.error());
            json.append(',').append(attempt.secret());
            text(json, attempt.worker());
            text(json, attempt.claim().name());
            if (attempt.paused() != null) {
                text(json, attempt.paused().name());
            }
            json.append(']');
        }
        return json.append(']').toString();
    }

    static List<Attempt> read(String json) {
        try (JsonParser in = Json.MAPPER.createParser(json)) {
            List<Attempt> attempts = new ArrayList<>();
            expect(in.nextToken(), JsonToken.START_ARRAY);
            while (in.nextToken() == JsonToken.START_ARRAY) {
                attempts.add(attempt(in));
                expect(in.currentToken(), JsonToken.END_ARRAY);
            }
            expect(in.currentToken(), JsonToken.END_ARRAY);
            return attempts;
        } catch (IOException damaged) {
            throw new UncheckedIOException(damaged);
        }
    }

    private static Attempt attempt(JsonParser in) throws IOException {
        int number = in.nextIntValue(0);
        Instant started = Instant.ofEpochMilli(in.nextLongValue(0));
        long endedMillis = in.nextLongValue(0);
        Instant ended = endedMillis == 0 ? null : Instant.ofEpochMilli(endedMillis);
        String error = in.nextTextValue();
        if (in.nextToken() == JsonToken.END_ARRAY) {
            return new Attempt(
                    number,
                    started,
                    ended,
                    error,
                    null,
                    null,
                    Claim.NO_SECRET,
                    ended == null ? ClaimStatus.HELD : ClaimStatus.LOST);
        }
        long secret = in.getLongValue();
        String worker = in.nextTextValue();
        ClaimStatus claim = ClaimStatus.valueOf(in.nextTextValue());
        Attempt.Pause paused = pause(in.nextTextValue());
        if (paused != null) {
            in.nextToken();
        }
        return new Attempt(number, started, ended, error, paused, worker, secret, claim);
    }

    static Attempt.@Nullable Pause pause(@Nullable String name) {
        return name == null ? null : Attempt.Pause.valueOf(name);
    }

    private static void expect(@Nullable JsonToken found, JsonToken expected) throws IOException {
        if (found != expected) {
            throw new IOException("found " + found + " for " + expected);
        }
    }

    private static void text(StringBuilder json, @Nullable String value) {
        if (value == null) {
            json.append(",null");
        } else {
            JsonStringEncoder.getInstance().quoteAsString(value, json.append(",\""));
            json.append('"');
        }
    }
}
