package dev.sluice.sqs;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.engine.claim.Claimed;
import dev.sluice.job.Ids;
import dev.sluice.job.Job;
import dev.sluice.job.MessageProfile.DeadLetter;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Writes claimed jobs as the messages of a receive, each with the attributes that were asked for. */
record ReceiveReply(Call call, SqsQueue queue, Set<String> systemNames, List<String> attributeNames) {

    static ReceiveReply of(Call call, SqsQueue queue) {
        Set<String> systemNames = new HashSet<>(call.fields().texts("MessageSystemAttributeNames"));
        systemNames.addAll(call.fields().texts("AttributeNames"));
        return new ReceiveReply(call, queue, systemNames, call.fields().texts("MessageAttributeNames"));
    }

    ObjectNode reply(List<Claimed> claimed) {
        ObjectNode reply = Fields.object();
        claimed.forEach(each -> reply.withArrayProperty("Messages")
                .add(json(each.job(), Message.stored(each.payload().input()))));
        return reply;
    }

    private ObjectNode json(Job job, Message message) {
        ObjectNode json = Fields.object()
                .put("MessageId", Ids.uuid(job.id()))
                .put("ReceiptHandle", job.claim().text())
                .put("MD5OfBody", message.md5())
                .put("Body", message.body());
        ObjectNode system = systemNames.isEmpty() ? Fields.object() : system(job, message);
        if (!system.isEmpty()) {
            json.set("Attributes", system);
        }
        MessageAttributes attributes = message.attributes().only(attributeNames);
        if (!attributes.isEmpty()) {
            json.put("MD5OfMessageAttributes", attributes.md5()).set("MessageAttributes", attributes.json());
        }
        return json;
    }

    private ObjectNode system(Job job, Message message) {
        String origin = job.spec().options().labels().get(DeadLetter.ORIGIN);
        MessageAttributes.Value trace = message.system().byName().get(MessageAttributes.TRACE_HEADER);
        ObjectNode all = Fields.object()
                .put(Message.SENDER, requireNonNullElse(message.sender(), call.account()))
                .put("SentTimestamp", Long.toString(job.createdAt().toEpochMilli()))
                .put(
                        "ApproximateReceiveCount",
                        Integer.toString(job.lastAttempt().number()))
                .put(
                        "ApproximateFirstReceiveTimestamp",
                        Long.toString(job.attempts().get(0).startedAt().toEpochMilli()))
                .put("SequenceNumber", queue.isFifo() ? Message.sequenceNumber(job.id()) : null)
                .put(Message.DEDUPLICATION_ID, message.deduplicationId())
                .put(Message.GROUP_ID, job.spec().key())
                .put(MessageAttributes.TRACE_HEADER, trace == null ? null : trace.text())
                .put("DeadLetterQueueSourceArn", origin == null ? null : call.arn(origin));
        all.properties()
                .removeIf(each -> each.getValue().isNull()
                        || !(systemNames.contains("All") || systemNames.contains(each.getKey())));
        return all;
    }
}
