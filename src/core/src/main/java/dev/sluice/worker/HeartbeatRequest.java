package dev.sluice.worker;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.sluice.engine.command.Heartbeat;
import dev.sluice.job.Claim;
import dev.sluice.job.LogLine;
import dev.sluice.job.Progress;
import dev.sluice.job.Refusal;
import dev.sluice.job.json.JsonShape;
import dev.sluice.job.json.RawJson;
import java.util.List;
import java.util.Optional;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** Says that claims are still being worked on. */
@JsonShape
@Schema(requiredProperties = "items")
public record HeartbeatRequest(
        @Nullable List<@Nullable Item> items,
        @JsonProperty("wait") @Nullable String patience) {

    @Schema(name = "HeartbeatItem", requiredProperties = "claim")
    public record Item(
            @Nullable String claim,
            @Nullable Progress progress,
            @Schema(implementation = Object.class) @Nullable RawJson checkpoint,
            @Nullable List<@Nullable LogItem> log) {

        String text() {
            return Refusal.required("claim", claim);
        }

        /** Empty for a claim that Sluice never gave out. */
        Optional<Heartbeat> command() {
            Heartbeat.check(checkpoint);
            Claims.checkProgress(progress);
            List<LogLine> lines = LogItem.lines(log);
            return Claim.parse(text()).map(parsed -> new Heartbeat(parsed, progress, checkpoint, lines));
        }
    }
}
