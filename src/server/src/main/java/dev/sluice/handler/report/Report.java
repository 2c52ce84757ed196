package dev.sluice.handler.report;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.sluice.job.json.Json;
import dev.sluice.job.json.RawJson;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntConsumer;

/** The groups of all sources. Each source is merged in as it ends, so waiting for a slow one holds no partial results. */
final class Report {
    private final ReportQuery query;

    // Guarded by this: sources end on different threads.
    private final SortedMap<List<String>, ReportGroup> groups = new TreeMap<>(Report::byCodePoint);
    private final GroupLimit limit;
    private long rowsRead;
    private int sources;

    Report(ReportQuery query) {
        this.query = query;
        this.limit = new GroupLimit(query);
        if (query.groupBy().isEmpty()) {
            groups.put(List.of(), new ReportGroup(List.of(), query.measured().size()));
        }
    }

    /** Takes the groups over. */
    synchronized Report merge(Collection<ReportGroup> partial) {
        for (ReportGroup group : partial) {
            rowsRead += group.rows();
            ReportGroup known = groups.putIfAbsent(group.values(), group);
            if (known == null) {
                limit.admit(group);
            } else {
                known.add(group);
            }
        }
        sources++;
        return this;
    }

    /** Tells how many sources are merged. Under the lock, a smaller count cannot be told after a larger one. */
    synchronized void tellSources(IntConsumer listener) {
        listener.accept(sources);
    }

    /** Writes the result directly: a map for each group would take many times the memory of its JSON. */
    synchronized RawJson toJson() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (JsonGenerator json = Json.MAPPER.createGenerator(bytes)) {
            json.writeStartObject();
            json.writeNumberField("rowsRead", rowsRead);
            json.writeArrayFieldStart("groups");
            for (ReportGroup group : groups.values()) {
                write(group, json);
                GroupLimit.checkResultSize(bytes.size());
            }
            json.writeEndArray();
            json.writeEndObject();
        }
        GroupLimit.checkResultSize(bytes.size());
        return new RawJson(bytes.toByteArray());
    }

    private void write(ReportGroup group, JsonGenerator json) throws IOException {
        json.writeStartObject();
        json.writeObjectFieldStart("group");
        for (int i = 0; i < query.groupBy().size(); i++) {
            json.writeStringField(query.groupBy().get(i), group.values().get(i));
        }
        json.writeEndObject();
        json.writeObjectFieldStart("metrics");
        for (Metric metric : query.metrics()) {
            BigDecimal figure = group.figure(metric.kind(), query.measured().indexOf(metric.column()));
            json.writeNumberField(metric.name(), figure == null ? null : figure.stripTrailingZeros());
        }
        json.writeEndObject();
        json.writeEndObject();
    }

    private static int byCodePoint(List<String> left, List<String> right) {
        for (int i = 0; i < left.size(); i++) {
            int order = byCodePoint(left.get(i), right.get(i));
            if (order != 0) {
                return order;
            }
        }
        return 0;
    }

    /** {@code String.compareTo} goes by UTF-16 unit, which puts an emoji before U+FF21. */
    private static int byCodePoint(String left, String right) {
        int shared = Math.min(left.length(), right.length());
        for (int i = 0; i < shared; i++) {
            if (left.charAt(i) != right.charAt(i)) {
                return Integer.compare(left.codePointAt(i), right.codePointAt(i));
            }
        }
        return Integer.compare(left.length(), right.length());
    }
}
