package dev.sluice.queue.workers;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.sluice.engine.command.Heartbeat;
import dev.sluice.job.Limits;
import dev.sluice.job.Progress;
import dev.sluice.job.RawJson;
import dev.sluice.job.Refusal;
import dev.sluice.job.Token;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import java.util.Optional;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** Says that claims are still being worked on. */
@RegisterForReflection
@Schema(requiredProperties = "items")
public record HeartbeatRequest(
        @Nullable List<@Nullable Item> items,
        @JsonProperty("wait") @Nullable String patience) {

    @Schema(name = "HeartbeatItem", requiredProperties = "claim")
    public record Item(
            @Nullable String claim,
            @Nullable Progress progress,
            @Schema(implementation = Object.class) @Nullable RawJson checkpoint) {

        String text() {
            return Refusal.required("claim", claim);
        }

        /** Empty for a claim that Sluice never gave out. */
        Optional<Heartbeat> command() {
            if (checkpoint != null && checkpoint.bytes().length > Limits.CHECKPOINT_BYTES) {
                throw Refusal.tooLarge(
                        "a checkpoint may have 64 KiB; this one has " + checkpoint.bytes().length + " bytes");
            }
            Claims.checkProgress(progress);
            return Token.parse(text()).map(token -> new Heartbeat(token, progress, checkpoint));
        }
    }
}
