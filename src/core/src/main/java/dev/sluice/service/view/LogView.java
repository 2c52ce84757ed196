package dev.sluice.service.view;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.sluice.job.Job;
import dev.sluice.job.LogLine;
import dev.sluice.job.json.JsonShape;
import dev.sluice.store.LogTable;
import dev.sluice.store.Tables;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/**
 * One line of a job's log.
 *
 * @param number its place among all the lines that its job has stored
 */
@JsonShape
public record LogView(@JsonIgnore long number, Instant at, int attempt, String text) {
    /** Those that a job keeps, of its lines after this one. */
    public static List<LogView> read(Tables tables, Job job, long after) {
        if (job.logEnd().lines() <= after) {
            return List.of();
        }
        List<LogView> lines = new ArrayList<>();
        for (LogTable.Chunk chunk : tables.logs().after(job.seq(), after)) {
            List<LogTable.Line> stored = chunk.read();
            long number = chunk.id().lastLine() - stored.size();
            for (LogTable.Line line : stored) {
                if (++number > after) {
                    lines.add(new LogView(number, Instant.ofEpochMilli(line.at()), chunk.attempt(), line.text()));
                }
            }
        }
        return List.copyOf(LogLine.kept(lines, LogView::text));
    }
}
