package dev.sluice.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One item of a settle. It is written when it is made, so that what JSON cannot hold fails its own attempt. */
final class Outcome {

    /** What the outcomes of one call may take, which leaves room for the rest of it. */
    static final int MOST_BYTES = 15 * 1024 * 1024;

    final Claim claim;
    final byte[] json;

    /** It stands in for one that Sluice refused. */
    final boolean secondTry;

    private Outcome(Claim claim, ObjectMapper mapper, ObjectNode fields, boolean secondTry) {
        this.claim = claim;
        this.json = Connection.encode(mapper, fields.put("claim", claim.token));
        this.secondTry = secondTry;
        if (json.length > MOST_BYTES) {
            throw new IllegalArgumentException("the result and the spawned jobs are over 15 MiB");
        }
    }

    static Outcome succeeded(Claim claim, ObjectMapper mapper, @Nullable Object result, List<NewJob> spawn) {
        ObjectNode fields = fields("succeeded").putPOJO("result", result);
        Claim.Progress progress = claim.progress;
        if (progress != null) {
            progress.addTo(fields);
        }
        return new Outcome(claim, mapper, spawn.isEmpty() ? fields : fields.putPOJO("spawn", spawn), false);
    }

    static Outcome released(Claim claim) {
        return new Outcome(claim, Connection.JSON, fields("released"), false);
    }

    static Outcome thrown(Claim claim, Throwable thrown) {
        ObjectNode fields = thrown instanceof Postponed postponed
                ? fields("released").put("delay", postponed.delay().toString())
                : failure(thrown);
        return new Outcome(claim, Connection.JSON, fields, false);
    }

    static Outcome refused(Claim claim, String error) {
        return new Outcome(claim, Connection.JSON, fields("failed").put("error", abridge(error, 2000)), true);
    }

    private static ObjectNode failure(Throwable thrown) {
        var stack = new StringWriter();
        thrown.printStackTrace(new PrintWriter(stack));
        ObjectNode fields = fields("failed")
                .put("error", abridge(thrown.toString(), 2000))
                .put("stack", abridge(stack.toString(), 16 * 1024));
        if (thrown instanceof JobException failure) {
            Duration wait = failure.retryAfter();
            return wait == null ? fields.put("permanent", true) : fields.put("retryAfter", wait.toString());
        }
        return fields;
    }

    private static ObjectNode fields(String outcome) {
        return Connection.JSON.createObjectNode().put("outcome", outcome);
    }

    /** Keeps both ends, so that a long message does not crowd out the frames, nor a long trace its causes. */
    private static String abridge(String text, int mostBytes) {
        byte[] whole = text.getBytes(UTF_8);
        int half = mostBytes / 2 - 16;
        return whole.length <= mostBytes
                ? new String(whole, UTF_8)
                : new String(whole, 0, half, UTF_8) + " [...] " + new String(whole, whole.length - half, half, UTF_8);
    }
}
