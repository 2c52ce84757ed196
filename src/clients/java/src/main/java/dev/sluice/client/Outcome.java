package dev.sluice.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** One item of a settle. It is written when it is made, so that what JSON cannot hold fails its own job. */
final class Outcome {

    /** What the outcomes of one call may take, which leaves room for the rest of it. */
    private static final int MOST_BYTES = 15 * 1024 * 1024;

    enum Kind {
        /** The work is not to be done again, even if Sluice refuses this outcome. */
        FINAL,
        /** The job is to run again. */
        AGAIN,
        /** A failure that the handler did not ask for, and that a signal may have caused. */
        UNPLANNED,
        /** In place of one that Sluice refused. */
        SUBSTITUTE
    }

    final Claim claim;
    final Kind kind;
    private final byte[] json;

    private Outcome(Claim claim, Kind kind, ObjectMapper mapper, ObjectNode fields) {
        this.claim = claim;
        this.kind = kind;
        this.json = Json.write(mapper, fields.put("claim", claim.token));
        if (json.length > MOST_BYTES) {
            throw new IllegalArgumentException("are over 15 MiB");
        }
    }

    private Outcome(Claim claim, Kind kind, ObjectNode fields) {
        this(claim, kind, Json.MAPPER, fields);
    }

    /** @throws JobException a permanent one, if it cannot be written: a retry would do the work again, to the same end */
    static Outcome succeeded(Claim claim, ObjectMapper mapper, @Nullable Object result, List<NewJob> spawn) {
        ObjectNode fields = fields("succeeded").putPOJO("result", result);
        Claim.Progress progress = claim.progress;
        if (progress != null) {
            progress.addTo(fields);
        }
        try {
            return new Outcome(claim, Kind.FINAL, mapper, spawn.isEmpty() ? fields : fields.putPOJO("spawn", spawn));
        } catch (IllegalArgumentException e) {
            throw JobException.permanent("the result and the spawned jobs " + e.getMessage(), e);
        } catch (Throwable e) {
            throw JobException.permanent(
                    "the result and the spawned jobs cannot be written as JSON: " + printable(e), e);
        }
    }

    static Outcome released(Claim claim) {
        return released(claim, Duration.ZERO);
    }

    static Outcome released(Claim claim, Duration delay) {
        ObjectNode fields = fields("released");
        return new Outcome(claim, Kind.AGAIN, delay.isZero() ? fields : fields.put("delay", delay.toString()));
    }

    static Outcome thrown(Claim claim, Throwable thrown) {
        if (thrown instanceof Postponed postponed) {
            return released(claim, postponed.delay());
        }
        if (thrown instanceof JobException planned) {
            Duration wait = planned.retryAfter();
            return wait == null
                    ? new Outcome(claim, Kind.FINAL, failure(thrown).put("permanent", true))
                    : new Outcome(claim, Kind.AGAIN, failure(thrown).put("retryAfter", wait.toString()));
        }
        return isFullHeap(thrown) ? crashed(claim, thrown) : new Outcome(claim, Kind.UNPLANNED, failure(thrown));
    }

    /** That strikes whichever thread asks next, so only a run alone can show whose fault it is. */
    static boolean isFullHeap(Throwable thrown) {
        return thrown instanceof OutOfMemoryError
                && String.valueOf(printable(thrown).getMessage()).matches(".*(heap space|GC overhead).*");
    }

    static Outcome crashed(Claim claim, Throwable cause) {
        return new Outcome(claim, Kind.AGAIN, failure(cause).put("crashed", true));
    }

    Outcome substitute(String error) {
        ObjectNode fields = fields("failed").put("error", abridge(error, 2000)).put("permanent", kind == Kind.FINAL);
        return new Outcome(claim, Kind.SUBSTITUTE, fields);
    }

    /** Removes as many as fit one call. */
    static List<Outcome> take(Queue<Outcome> waiting, int most) {
        var group = new ArrayList<Outcome>();
        int room = MOST_BYTES;
        while (!waiting.isEmpty() && group.size() < most && waiting.element().json.length <= room) {
            room -= waiting.element().json.length;
            group.add(waiting.remove());
        }
        return group;
    }

    /** A call's body: these fields, and the outcomes as a list of this name. */
    static byte[] body(ObjectNode fields, String name, List<Outcome> outcomes) {
        var list = fields.putArray(name);
        outcomes.forEach(outcome -> list.addRawValue(new RawValue(new String(outcome.json, UTF_8))));
        return Json.write(Json.MAPPER, fields);
    }

    /** The exception itself, or a substitute if its own methods throw. */
    static Throwable printable(Throwable thrown) {
        try {
            stack(thrown);
            return thrown;
        } catch (Throwable broken) {
            return new IllegalStateException(
                    "a " + thrown.getClass().getName() + " was thrown, and printing it threw a "
                            + broken.getClass().getName());
        }
    }

    private static ObjectNode failure(Throwable thrown) {
        Throwable shown = printable(thrown);
        return fields("failed")
                .put(
                        "error",
                        abridge(
                                Objects.toString(
                                        shown.toString(), shown.getClass().getName()),
                                2000))
                .put("stack", abridge(stack(shown), 16 * 1024));
    }

    private static String stack(Throwable thrown) {
        var stack = new StringWriter();
        thrown.printStackTrace(new PrintWriter(stack));
        return stack.toString();
    }

    private static ObjectNode fields(String outcome) {
        return Json.object().put("outcome", outcome);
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
