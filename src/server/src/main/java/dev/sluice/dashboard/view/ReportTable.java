package dev.sluice.dashboard.view;

import com.fasterxml.jackson.databind.JsonNode;
import io.quarkus.qute.TemplateData;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A report's first groups. Each metric has bars on a scale of its own, which includes zero.
 *
 * @param leftOut what is not drawn, in words, or null
 */
@TemplateData
public record ReportTable(
        List<String> groupBy,
        List<String> metrics,
        List<Row> rows,
        @Nullable String leftOut) {
    private static final int GROUPS_SHOWN = 200;
    private static final int COLUMNS_SHOWN = 12;
    private static final int CELL_CHARS = 120;

    @TemplateData
    public record Row(List<String> group, List<Cell> cells) {}

    @TemplateData
    public record Cell(String figure, Bar bar) {}

    static ReportTable of(JsonNode groups) {
        List<JsonNode> shown = groups.valueStream().limit(GROUPS_SHOWN).toList();
        JsonNode first = groups.path(0);
        List<String> groupBy = names(first.path("group"));
        List<String> metrics = names(first.path("metrics"));
        List<DoubleSummaryStatistics> ranges = metrics.stream()
                .map(metric -> shown.stream()
                        .mapToDouble(group -> group.path("metrics").path(metric).asDouble())
                        .summaryStatistics())
                .toList();
        List<Row> rows = shown.stream()
                .map(group -> new Row(
                        groupBy.stream()
                                .map(name -> Words.clip(
                                        group.path("group").path(name).asText(), CELL_CHARS))
                                .toList(),
                        IntStream.range(0, metrics.size())
                                .mapToObj(i -> cell(group.path("metrics").path(metrics.get(i)), ranges.get(i)))
                                .toList()))
                .toList();
        int columns = first.path("group").size() + first.path("metrics").size();
        return new ReportTable(
                groupBy, metrics, rows, leftOut(groups.size(), columns, groupBy.size() + metrics.size()));
    }

    private static @Nullable String leftOut(int groups, int columns, int columnsShown) {
        List<String> parts = new ArrayList<>();
        if (groups > GROUPS_SHOWN) {
            parts.add("the first " + GROUPS_SHOWN + " of " + Words.count(groups) + " groups");
        }
        if (columns > columnsShown) {
            parts.add(columnsShown + " of " + Words.count(columns) + " columns");
        }
        return parts.isEmpty() ? null : "Showing " + String.join(" and ", parts) + ".";
    }

    private static List<String> names(JsonNode object) {
        return object.propertyStream()
                .map(Map.Entry::getKey)
                .limit(COLUMNS_SHOWN)
                .toList();
    }

    private static Cell cell(JsonNode figure, DoubleSummaryStatistics range) {
        double value = figure.asDouble();
        double least = Math.min(0, range.getMin());
        return new Cell(
                figure.isNumber() ? Words.clip(Words.figure(figure.decimalValue()), CELL_CHARS) : "–",
                Bar.of("value", Math.min(0, value) - least, Math.abs(value), Math.max(0, range.getMax()) - least));
    }
}
