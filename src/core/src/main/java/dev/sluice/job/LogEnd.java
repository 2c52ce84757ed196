package dev.sluice.job;

import dev.sluice.job.json.JsonShape;

/**
 * What a job's own row knows of its log. It is stored as this record's JSON.
 *
 * @param lines how many have ever been stored
 * @param bytes the size of their texts
 * @param attempt the one that logged the last
 * @param number that line's {@link LogLine#number}
 */
@JsonShape
public record LogEnd(long lines, long bytes, int attempt, long number) {
    public static final LogEnd NONE = new LogEnd(0, 0, 0, 0);
}
