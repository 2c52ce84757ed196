package dev.sluice.dashboard.view;

import dev.sluice.job.QueueScope;
import dev.sluice.job.Refusal;
import dev.sluice.service.Stats;
import io.quarkus.qute.TemplateData;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** How far back figures go, and the intervals in which the store then gives them. */
public enum Lookback {
    HOUR(60, ChronoUnit.MINUTES),
    DAY(24, ChronoUnit.HOURS),
    MONTH(30, ChronoUnit.DAYS);

    /** A link to the same page with another. */
    @TemplateData
    public record Option(String title, String href, boolean current) {}

    final int steps;
    final ChronoUnit step;

    Lookback(int steps, ChronoUnit step) {
        this.steps = steps;
        this.step = step;
    }

    /** A day, if none is named. */
    public static Lookback of(@Nullable String label) {
        return label == null
                ? DAY
                : Arrays.stream(values())
                        .filter(each -> each.label().equals(label))
                        .findFirst()
                        .orElseThrow(() -> Refusal.invalid("last must be hour, day or month"));
    }

    public Stats.Request request(@Nullable String type, QueueScope scope) {
        return new Stats.Request(type, null, length().toHours() + "h", null, scope);
    }

    Duration length() {
        return step.getDuration().multipliedBy(steps);
    }

    String title() {
        return "Last " + label();
    }

    String href(String path) {
        return Link.to(path).with("last", this == DAY ? null : label()).href();
    }

    List<Option> options(String path) {
        return Arrays.stream(values())
                .map(each -> new Option(each.title(), each.href(path), each == this))
                .toList();
    }

    private String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
