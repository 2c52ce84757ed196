package dev.sluice.handler.report;

import dev.sluice.job.JobFailure;
import dev.sluice.job.Limits;

/** Bounds the memory of one collection of groups, by failing the report as soon as there are too many. */
final class GroupLimit {
    private static final int MAX_GROUPS = 50_000;
    private static final int MAX_TALLIES = 100_000;

    private final int maxGroups;
    private final int charsOfNames;
    private int groups;
    private long chars;

    GroupLimit(ReportQuery query) {
        this.maxGroups =
                Math.min(MAX_GROUPS, MAX_TALLIES / Math.max(1, query.measured().size()));
        this.charsOfNames = query.groupBy().stream()
                .mapToInt(name -> name.length() + "\"\":\"\",".length())
                .sum();
    }

    void admit(ReportGroup group) {
        if (++groups > maxGroups) {
            throw JobFailure.permanent("the report has more than " + maxGroups
                    + " groups, which is its limit; in groupBy, name columns that have fewer distinct values");
        }
        chars += charsOfNames + group.values().stream().mapToInt(String::length).sum();
        checkResultSize(chars);
    }

    static void checkResultSize(long bytes) {
        if (bytes > Limits.RESULT_BYTES) {
            throw JobFailure.permanent("the report's groups pass the limit of " + Limits.RESULT_BYTES / Limits.MIB
                    + " MiB for a result; ask for fewer metrics, or for fewer groups in groupBy");
        }
    }
}
