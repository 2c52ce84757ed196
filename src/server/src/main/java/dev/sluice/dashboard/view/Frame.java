package dev.sluice.dashboard.view;

import io.quarkus.qute.TemplateData;
import java.util.List;

/** A chart's axis of time, and what each of its columns says when it is pointed at. */
@TemplateData
public record Frame(int width, String from, String middle, List<Column> columns) {

    @TemplateData
    public record Column(int x, String tip) {}
}
