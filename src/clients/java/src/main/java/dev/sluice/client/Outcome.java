package dev.sluice.client;

import static java.lang.System.Logger.Level.ERROR;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One item of a settle. */
final class Outcome extends Outbox.Item {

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

    final Kind kind;

    /** The same without its log, if it has one. */
    private final @Nullable Outcome bare;

    private Outcome(Claim claim, Kind kind, ObjectMapper mapper, ObjectNode fields) {
        super(claim, mapper, fields);
        this.kind = kind;
        this.bare = null;
        if (json.length > Outbox.MOST_BYTES) {
            throw new IllegalArgumentException("are over 15 MiB");
        }
    }

    private Outcome(Claim claim, Kind kind, ObjectNode fields) {
        this(claim, kind, Json.MAPPER, fields);
    }

    private Outcome(Outcome bare, byte[] json) {
        super(bare.claim, json);
        this.kind = bare.kind;
        this.bare = bare;
    }

    /** @throws JobException a permanent one, if it cannot be written: a retry would do the work again, to the same end */
    static Outcome succeeded(Claim claim, ObjectMapper mapper, @Nullable Object result, List<NewJob> spawn) {
        ObjectNode fields = withProgress(claim, "succeeded").putPOJO("result", result);
        try {
            return new Outcome(claim, Kind.FINAL, mapper, spawn.isEmpty() ? fields : fields.putPOJO("spawn", spawn));
        } catch (IllegalArgumentException e) {
            throw JobException.permanent("the result and the spawned jobs " + e.getMessage(), e);
        } catch (Throwable e) {
            throw JobException.permanent(
                    "the result and the spawned jobs cannot be written as JSON: " + printable(e), e);
        }
    }

    static Outcome suspended(Claim claim, Collection<String> waiting) {
        ObjectNode fields = withProgress(claim, "suspended");
        waiting.forEach(fields.putArray("on")::add);
        return new Outcome(claim, Kind.AGAIN, fields);
    }

    /** It has a delay even if that is zero, by which Sluice tells it from a job that is handed back. */
    static Outcome postponed(Claim claim, Duration delay) {
        return new Outcome(claim, Kind.AGAIN, fields("released").put("delay", delay.toString()));
    }

    static Outcome released(Claim claim) {
        return new Outcome(claim, Kind.AGAIN, fields("released"));
    }

    static Outcome thrown(Claim claim, Throwable thrown) {
        if (thrown instanceof StepFailed) {
            return new Outcome(claim, Kind.FINAL, failure(thrown).put("permanent", true));
        }
        if (thrown instanceof JobException planned) {
            Kind kind = planned.retryAfter() == null ? Kind.FINAL : Kind.AGAIN;
            return new Outcome(claim, kind, planned.addTo(failure(thrown)));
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

    /** With the lines that Sluice has not confirmed. */
    Outcome withLog() {
        if (claim.log.isEmpty()) {
            return this;
        }
        claim.settling = true;
        try {
            String log = ",\"log\":" + JobLog.toJson(claim.log.unconfirmed()) + "}";
            return new Outcome(this, (new String(json, 0, json.length - 1, UTF_8) + log).getBytes(UTF_8));
        } catch (OutOfMemoryError full) {
            return this;
        }
    }

    /** What to send in its place, if Sluice has answered that it is invalid. */
    Optional<Outcome> replacement(JsonNode answer) {
        if (!answer.path("status").asText().equals("invalid")) {
            return Optional.empty();
        }
        // A log must not cost its job the outcome, as by being too much for a proxy.
        if (bare != null) {
            return Optional.of(bare);
        }
        String error = "Sluice refused the outcome: " + answer.path("error").asText();
        Worker.LOG.log(ERROR, "An attempt of " + claim + " failed. " + error);
        ObjectNode fields = fields("failed").put("error", abridge(error, 2000)).put("permanent", kind == Kind.FINAL);
        return kind == Kind.SUBSTITUTE
                ? Optional.empty()
                : Optional.of(new Outcome(claim, Kind.SUBSTITUTE, fields).withLog());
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

    /** The text that Sluice keeps of a failure. */
    static String error(Throwable thrown) {
        Throwable shown = printable(thrown);
        return abridge(Objects.toString(shown.toString(), shown.getClass().getName()), 2000);
    }

    private static ObjectNode failure(Throwable thrown) {
        Throwable shown = printable(thrown);
        ObjectNode fields = fields("failed").put("error", error(shown)).put("stack", abridge(stack(shown), 16 * 1024));
        Causes.find(shown, StepFailed.class).ifPresent(cause -> fields.put("step", cause.step()));
        return fields;
    }

    private static ObjectNode withProgress(Claim claim, String outcome) {
        ObjectNode fields = fields(outcome);
        Claim.Progress progress = claim.progress;
        if (progress != null) {
            progress.addTo(fields);
        }
        return fields;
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
