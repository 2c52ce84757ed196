package dev.sluice.sqs;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.job.Claim;
import dev.sluice.message.Acknowledge;
import dev.sluice.message.SetLease;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.time.Duration;

/** What is done with a receipt handle, which is the text of a claim. */
@Singleton
class Receipts {
    private static final String HANDLE = "ReceiptHandle";

    private final SqsQueues queues;
    private final Entries entries;

    Receipts(SqsQueues queues, Entries entries) {
        this.queues = queues;
        this.entries = entries;
    }

    Uni<ObjectNode> delete(Call call) {
        return queues.of(call).chain(queue -> entries.run(deletion(queue, call.fields())));
    }

    Uni<ObjectNode> deleteBatch(Call call) {
        return queues.of(call).chain(queue -> entries.runAll(Entries.of(call), fields -> deletion(queue, fields)));
    }

    Uni<ObjectNode> changeVisibility(Call call) {
        return queues.of(call).chain(queue -> entries.run(change(queue, call.fields())));
    }

    Uni<ObjectNode> changeVisibilityBatch(Call call) {
        return queues.of(call).chain(queue -> entries.runAll(Entries.of(call), fields -> change(queue, fields)));
    }

    private static Entry<Boolean> deletion(SqsQueue queue, Fields fields) {
        return new Entry<>(new Acknowledge(claim(queue, fields)), deleted -> Fields.object());
    }

    private static Entry<SetLease.Result> change(SqsQueue queue, Fields fields) {
        String name = Attribute.VISIBILITY.label;
        if (!fields.has(name)) {
            throw SqsError.missing(name);
        }
        int seconds = fields.number(name, 0, Attribute.VISIBILITY.most, 0);
        Claim claim = claim(queue, fields);
        return new Entry<>(new SetLease(claim, Duration.ofSeconds(seconds)), result -> switch (result) {
            case SET -> Fields.object();
            case NOT_HELD -> throw Code.MESSAGE_NOT_INFLIGHT.error("The message referred to isn't in flight.");
            case GONE ->
                throw SqsError.invalid(
                        HANDLE,
                        claim.text(),
                        "Message does not exist or is not available for visibility timeout change.");
            case PAST_DEADLINE ->
                throw SqsError.invalid(
                        name, seconds, "Total VisibilityTimeout for the message is beyond the limit [43200 seconds].");
        });
    }

    private static Claim claim(SqsQueue queue, Fields fields) {
        String handle = fields.required(HANDLE);
        return Claim.parse(handle)
                .filter(token -> token.queue().equals(queue.name()))
                .orElseThrow(() -> Code.RECEIPT_HANDLE_IS_INVALID.error(
                        "The input receipt handle \"" + handle + "\" is not a valid receipt handle."));
    }
}
