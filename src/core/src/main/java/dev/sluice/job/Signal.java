package dev.sluice.job;

import dev.sluice.job.json.Json;
import dev.sluice.job.json.JsonShape;
import dev.sluice.job.json.RawJson;
import java.time.Instant;

/** A message to one job. It is stored until a wait takes it. */
public record Signal(Id id, String name, RawJson value, Instant sentAt) {

    /** Its number is its place among its job's signals. */
    public record Id(long job, long number) {}

    @JsonShape
    record Taken(String name, RawJson value) {}

    /** The value of the wait that takes it. */
    public RawJson taken() {
        return Json.write(new Taken(name, value));
    }
}
