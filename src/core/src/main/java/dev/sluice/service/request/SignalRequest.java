package dev.sluice.service.request;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.engine.command.IdempotencyKey;
import dev.sluice.engine.command.SendSignal;
import dev.sluice.job.Names;
import dev.sluice.job.QueueScope;
import dev.sluice.job.Refusal;
import dev.sluice.job.json.JsonShape;
import dev.sluice.job.json.RawJson;
import dev.sluice.store.Backlog;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** A signal as a caller sends it: to a {@code job}, or to the one that has a {@code unique} name in a {@code queue}. */
@JsonShape
@Schema(requiredProperties = "name")
public record SignalRequest(
        @Nullable String job,
        @Nullable String unique,
        @Nullable String queue,
        @Nullable String name,
        @Schema(implementation = Object.class) @Nullable RawJson value) {

    public SendSignal command(@Nullable IdempotencyKey idempotency, QueueScope scope) {
        return new SendSignal(
                target(),
                Names.key("name", Refusal.required("name", name)),
                requireNonNullElse(value, RawJson.NULL),
                idempotency,
                scope);
    }

    private SendSignal.Target target() {
        if (job != null && unique == null && queue == null) {
            return new SendSignal.ById(job);
        } else if (job == null && unique != null) {
            return new SendSignal.ByName(new Backlog.Unique(
                    requireNonNullElse(queue, Submissions.DEFAULT_QUEUE), Names.key("unique", unique)));
        }
        throw Refusal.invalid("give either job, or unique and its queue");
    }
}
