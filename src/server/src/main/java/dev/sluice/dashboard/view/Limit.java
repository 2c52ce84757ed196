package dev.sluice.dashboard.view;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.job.Refusal;
import io.quarkus.qute.TemplateData;
import java.math.BigDecimal;
import java.util.List;
import java.util.regex.Pattern;

/** A field of the form of a queue's limits. */
@TemplateData
public enum Limit {
    CAPACITY("capacity", "Capacity", Kind.WHOLE, "Most unfinished jobs, not counting suspended ones"),
    CONCURRENCY("concurrency", "Concurrency", Kind.WHOLE, "Most running jobs"),
    KEY_CAPACITY("keyCapacity", "Key capacity", Kind.WHOLE, "Most unfinished jobs of one key"),
    KEY_CONCURRENCY("keyConcurrency", "Key concurrency", Kind.WHOLE, "Most running jobs of one key"),
    RATE("rate", "Rate", Kind.DECIMAL, "Most starts a second"),
    KEY_RATE("keyRate", "Key rate", Kind.DECIMAL, "Most starts a second of one key"),
    WHEN_FULL("whenFull", "When full", Kind.TEXT, "A submit waits for room, or is rejected", "wait", "reject"),
    MAX_WAIT("maxWait", "Max wait", Kind.TEXT, "How long it waits, such as 10s"),
    BREAKER_FAILURES("breaker.failures", "Breaker", Kind.WHOLE, "Failures in a row that stop a key"),
    BREAKER_COOLDOWN("breaker.cooldown", "Cooldown", Kind.TEXT, "For how long, such as 30s"),
    ORDER("order", "Order", Kind.TEXT, "Whether a key's jobs run one by one", "none", "key", "strict"),
    SUSPENDED_CAPACITY(
            "suspendedCapacity", "Suspended capacity", Kind.WHOLE, "Suspended jobs that make the queue full");

    private enum Kind {
        WHOLE,
        DECIMAL,
        TEXT
    }

    /** A mark counts only between groups of three, so that 1,5 is not taken for fifteen. */
    private static final Pattern NUMBER = Pattern.compile("-?(\\d+|[1-9]\\d{0,2}([,_'\\h]\\d{3})+|(?=\\.))(\\.\\d+)?");

    private final String field;
    private final String label;
    private final Kind kind;
    private final String hint;
    private final String options;

    Limit(String field, String label, Kind kind, String hint, String... options) {
        this.field = field;
        this.label = label;
        this.kind = kind;
        this.hint = hint;
        this.options = String.join(" ", options);
    }

    /** The same refusal, with the form's labels for the API's names. */
    public static Refusal reworded(Refusal refusal) {
        String message = refusal.getMessage().replace("leave it out", "leave it empty");
        for (Limit limit : values()) {
            message = message.replaceFirst("^" + Pattern.quote(limit.field) + "\\b", limit.label);
        }
        return new Refusal(
                refusal.reason(),
                Pattern.compile("(?<=to )\\d{4,18}\\b")
                        .matcher(message)
                        .replaceAll(digits -> Words.count(Long.parseLong(digits.group()))));
    }

    /** Its name in the API. */
    public String field() {
        return field;
    }

    public String label() {
        return label;
    }

    public String hint() {
        return hint;
    }

    /** Empty if it takes more than a few words. */
    public List<String> options() {
        return options.isEmpty() ? List.of() : List.of(options.split(" ", -1));
    }

    /** What the form shows of these settings. No limit is the empty text. */
    String shown(JsonNode settings) {
        JsonNode value = settings.at(pointer());
        return value.isNumber() ? Words.figure(value.decimalValue()) : value.asText("");
    }

    /** Puts what was typed into these settings. */
    public void set(ObjectNode settings, String typed) {
        ObjectNode holder = settings.withObject(pointer().head());
        String name = pointer().last().getMatchingProperty();
        if (typed.isBlank()) {
            holder.remove(name);
        } else if (kind == Kind.TEXT) {
            holder.put(name, typed.strip());
        } else {
            holder.put(name, number(typed.strip()));
        }
    }

    private JsonPointer pointer() {
        return JsonPointer.compile("/" + field.replace('.', '/'));
    }

    private BigDecimal number(String typed) {
        if (kind == Kind.DECIMAL && !NUMBER.matcher(typed).matches()) {
            throw Refusal.invalid(label + " must be a number such as 0.5 or 2,000");
        }
        if (kind == Kind.WHOLE && (typed.contains(".") || !NUMBER.matcher(typed).matches())) {
            throw Refusal.invalid(label + " must be a whole number such as 500 or 20,000");
        }
        BigDecimal number = new BigDecimal(typed.replaceAll("[^-.\\d]", ""));
        if (number.abs().compareTo(BigDecimal.valueOf(Integer.MAX_VALUE)) > 0) {
            throw Refusal.invalid(label + " must be at most " + Words.count(Integer.MAX_VALUE));
        }
        return number;
    }
}
