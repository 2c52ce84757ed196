package dev.sluice.dashboard.view;

import io.quarkus.qute.TemplateData;
import java.util.UUID;

/**
 * The form that submits a job.
 *
 * @param once tells a form that is sent again from a new one
 */
@TemplateData
public record JobForm(String example, String once) {
    /** A first job that needs no network. It stands between single quotes in a shell, so it holds none. */
    private static final String EXAMPLE = """
            {"type": "report",
             "input": {"csv": "city,sales\\nOslo,120\\nLima,75\\nOslo,40",
                       "groupBy": ["city"], "metrics": ["count", "sum:sales"]}}""";

    public static JobForm blank() {
        return new JobForm(EXAMPLE, UUID.randomUUID().toString());
    }
}
