package dev.sluice.dashboard.view;

import dev.sluice.job.Counts;
import dev.sluice.job.State;
import io.quarkus.qute.TemplateData;
import java.util.ArrayList;
import java.util.List;

/** A horizontal bar, in the percentages that SVG attributes take: the content policy allows no inline style. */
@TemplateData
public record Bar(List<Part> parts) {
    /** What is there at all stays visible, however small a share it is. */
    private static final double THINNEST = 0.6;

    /** A stretch of the bar, in the colour of the state {@code kind}. */
    @TemplateData
    public record Part(String kind, String x, String width) {}

    /** One stretch, on a scale from 0 to {@code whole}. */
    static Bar of(String kind, double from, double length, double whole) {
        return new Bar(length > 0 && whole > 0 ? List.of(part(kind, from, length, whole)) : List.of());
    }

    /** The counts of these states, side by side. */
    static Bar stacked(Counts counts, long whole, State... states) {
        List<Part> parts = new ArrayList<>();
        double from = 0;
        for (State state : states) {
            parts.addAll(of(state.label(), from, (double) counts.of(state), (double) whole)
                    .parts());
            from += (double) counts.of(state);
        }
        return new Bar(parts);
    }

    private static Part part(String kind, double from, double length, double whole) {
        double x = Math.min(100 * from / whole, 100 - THINNEST);
        double width = Math.min(Math.max(100 * length / whole, THINNEST), 100 - x);
        return new Part(kind, percent(x), percent(width));
    }

    private static String percent(double value) {
        return Math.round(value * 100) / 100.0 + "%";
    }
}
