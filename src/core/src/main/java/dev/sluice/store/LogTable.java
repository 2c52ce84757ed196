package dev.sluice.store;

import com.fasterxml.jackson.core.type.TypeReference;
import dev.sluice.job.json.Json;
import dev.sluice.job.json.JsonShape;
import dev.sluice.job.json.RawJson;
import java.lang.reflect.Type;
import java.util.Collection;
import java.util.List;

/** The jobs' logs. Lines that came together share a row, so that a chatty handler costs few writes. */
public interface LogTable extends Table<LogTable.Id, LogTable.Chunk> {
    /** The number of a chunk's last line counts all lines of its job. */
    record Id(long job, long lastLine) {}

    /**
     * Some lines of one attempt.
     *
     * @param endByte the size of all its job's texts, up to its last
     * @param lines the JSON of an array of {@link Line}
     */
    record Chunk(Id id, long endByte, int attempt, RawJson lines) {
        private static final Type LINES = new TypeReference<List<Line>>() {}.getType();

        public List<Line> read() {
            return Json.readPart(lines, LINES, "");
        }
    }

    /** One line, with its time in milliseconds. */
    @JsonShape
    record Line(long at, String text) {}

    /** The chunks of a job that end at or before this line or this byte. */
    record Outgrown(long job, long line, long endByte) {}

    /** A job's chunks that end after this line, oldest first. */
    List<Chunk> after(long job, long line);

    void trim(List<Outgrown> old);

    void deleteFor(Collection<Long> jobs);
}
