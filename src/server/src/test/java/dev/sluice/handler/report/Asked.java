package dev.sluice.handler.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.sluice.job.JobFailure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A report's request, to run over sources in memory. */
record Asked(ReportInput input) {

    /** Both lists are written between commas. */
    static Asked report(String groupBy, String metrics) {
        return report(groupBy, metrics, Map.of());
    }

    static Asked report(String groupBy, String metrics, Map<String, String> options) {
        return new Asked(new ReportInput(
                null,
                null,
                groupBy.isEmpty() ? List.of() : List.of(groupBy.split(",")),
                List.of(metrics.split(",")),
                null,
                options.get("charset"),
                options.get("decimal"),
                options.get("separator"),
                options.get("escape"),
                options.get("footers")));
    }

    String of(String... sources) {
        return of(Stream.of(sources).map(csv -> csv.getBytes(UTF_8)).toArray(byte[][]::new));
    }

    /** The result's JSON. */
    String of(byte[]... sources) {
        Scan scan = new Scan(ReportQuery.of(input), CsvDialect.of(input));
        Report report = new Report(scan.query());
        try {
            for (byte[] source : sources) {
                report.merge(scan.groupsOf(Source.of(source)));
            }
            return report.toJson().toString();
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
    }

    String errorOf(String... sources) {
        return errorOf(Stream.of(sources).map(csv -> csv.getBytes(UTF_8)).toArray(byte[][]::new));
    }

    /** The message of a failure that is not retried. */
    String errorOf(byte[]... sources) {
        JobFailure failure = catchThrowableOfType(JobFailure.class, () -> of(sources));
        assertThat(failure).isNotNull().matches(JobFailure::isPermanent, "is permanent");
        return failure.getMessage();
    }
}
