package dev.sluice.api;

import dev.sluice.access.Needs;
import dev.sluice.access.Scope;
import dev.sluice.job.Refusal;
import dev.sluice.job.Times;
import dev.sluice.schedule.Cron;
import dev.sluice.schedule.Schedules;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.smallrye.common.annotation.Blocking;
import io.vertx.core.http.HttpServerRequest;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;

@Path("/v1/cron")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "Schedules")
public class CronResource {
    private static final int DEFAULT_COUNT = 5;
    private static final int MAX_COUNT = 1000;

    @RegisterForReflection
    public record Preview(List<Instant> times) {}

    @GET
    @Blocking
    @Needs(Scope.READ)
    @Operation(operationId = "previewCron", summary = "Show a cron expression's next firings")
    @Parameter(name = "expression", ref = "expression")
    @Parameter(name = "zone", ref = "zone")
    @Parameter(name = "from", ref = "from")
    @Parameter(name = "count", ref = "count")
    public Preview preview(HttpServerRequest request) {
        Query query = Query.of(request);
        Cron cron = Cron.parse(
                Refusal.required("expression", query.text("expression")),
                Objects.requireNonNullElse(query.text("zone"), Schedules.DEFAULT_ZONE));
        int count =
                Refusal.within("count", Objects.requireNonNullElse(query.number("count"), DEFAULT_COUNT), 1, MAX_COUNT);
        String from = query.text("from");
        // The plus of an offset that was not escaped arrives as a space.
        Instant after = from == null ? Instant.now() : Times.instant("from", from.replace(' ', '+'));
        return new Preview(
                Stream.iterate(cron.next(after), cron::next).limit(count).toList());
    }
}
