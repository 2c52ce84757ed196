package dev.sluice.sqs;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.access.AccessToken;
import dev.sluice.engine.command.DeclareTypes;
import dev.sluice.engine.command.IdempotencyKey;
import dev.sluice.engine.command.Submit;
import dev.sluice.job.Ids;
import dev.sluice.job.JobOptions;
import dev.sluice.job.JobSpec;
import dev.sluice.job.Limits;
import dev.sluice.job.MessageJobs;
import dev.sluice.job.NewJob;
import dev.sluice.job.Payload;
import dev.sluice.job.QueueCheck;
import dev.sluice.message.Send;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A send is a submit. */
@Singleton
class Sending {
    private static final Duration DEDUPLICATION = Duration.ofMinutes(5);
    private static final Pattern ID = Pattern.compile("[!-~]{1,128}");

    private record Outgoing(Message message, Submit submit) {}

    private final SqsQueues queues;

    Sending(SqsQueues queues) {
        this.queues = queues;
    }

    /** A group's id, a deduplication id or the id of a receive. */
    static @Nullable String id(Fields fields, String name) {
        String id = fields.text(name);
        if (id != null && !ID.matcher(id).matches()) {
            throw SqsError.invalid(
                    name, id, name + " can only include alphanumeric and punctuation characters. 1 to 128 in length.");
        }
        return id;
    }

    Uni<ObjectNode> one(Call call) {
        return open(call).chain(queue -> {
            call.fields().required(Message.BODY);
            checkHasIds(queue, call.fields());
            Outgoing one = outgoing(call, queue, call.fields());
            return send(queue, List.of(one)).map(ids -> reply(queue, one.message(), ids.next()));
        });
    }

    Uni<ObjectNode> batch(Call call) {
        return open(call).chain(queue -> {
            Map<String, Fields> byId = Entries.of(call);
            byId.values().forEach(fields -> checkHasIds(queue, fields));
            long bytes = byId.values().stream().mapToLong(Sending::bytes).sum();
            if (bytes > Limits.MIB) {
                throw Code.BATCH_REQUEST_TOO_LONG.error(
                        "Batch requests cannot be longer than 1048576 bytes. You have sent " + bytes + " bytes.");
            }
            Entries.Answers answers = new Entries.Answers();
            Map<String, Outgoing> valid = answers.valid(byId, fields -> outgoing(call, queue, fields));
            return send(queue, valid.values())
                    .map(ids -> answers.reply(valid, each -> reply(queue, each.message(), ids.next())));
        });
    }

    private Uni<Iterator<String>> send(SqsQueue queue, Collection<Outgoing> all) {
        return queues.run(new Send(
                        queue.name(), all.stream().map(Outgoing::submit).toList()))
                .map(List::iterator);
    }

    /** Finds the queue, and declares the type if no send has yet. */
    private Uni<SqsQueue> open(Call call) {
        return queues.read(
                        call,
                        (tables, queue) -> tables.types().get(Message.TYPE).isPresent()
                                ? Uni.createFrom().item(queue)
                                : queues.run(new DeclareTypes(List.of(Message.TYPE), null))
                                        .replaceWith(queue))
                .chain(queue -> queue);
    }

    private static long bytes(Fields fields) {
        try {
            return (long) fields.required(Message.BODY).getBytes(UTF_8).length
                    + MessageAttributes.ofUser(fields).bytes();
        } catch (SqsError failsByItself) {
            return 0;
        }
    }

    /** As in SQS, these fail a whole batch, so that no message passes an earlier one of its group. */
    private static void checkHasIds(SqsQueue queue, Fields fields) {
        if (queue.isFifo() && !fields.has(Message.GROUP_ID)) {
            throw SqsError.missing(Message.GROUP_ID);
        }
        if ("false".equals(queue.text(Attribute.CONTENT_DEDUPLICATION)) && !fields.has(Message.DEDUPLICATION_ID)) {
            throw SqsError.invalid("The queue should either have ContentBasedDeduplication enabled or"
                    + " MessageDeduplicationId provided explicitly");
        }
    }

    private static Outgoing outgoing(Call call, SqsQueue queue, Fields fields) {
        String group = id(fields, Message.GROUP_ID);
        String sender =
                call.token().equals(AccessToken.ANYONE) ? null : call.token().name();
        Message message = Message.of(fields, deduplicationId(queue, fields), sender);
        int most = queue.number(Attribute.MESSAGE_SIZE);
        if (message.bytes() > most) {
            throw SqsError.invalid(
                    "One or more parameters are invalid. Reason: Message must be shorter than " + most + " bytes.");
        }
        Payload payload = new Payload(message.input(), null);
        JobSpec spec = new JobSpec(
                Message.TYPE,
                queue.name(),
                group,
                MessageJobs.POLICY.timeoutOrUsual(),
                MessageJobs.POLICY.retry(),
                null,
                null,
                payload.bytes(),
                JobOptions.NONE);
        NewJob job = new NewJob(
                spec,
                payload,
                MessageJobs.POLICY,
                after(delay(queue, fields)),
                after(queue.number(Attribute.RETENTION)),
                false,
                null,
                QueueCheck.NONE);
        return new Outgoing(message, new Submit(job, once(queue, group, message)));
    }

    private static @Nullable String deduplicationId(SqsQueue queue, Fields fields) {
        String given = id(fields, Message.DEDUPLICATION_ID);
        if (given != null && !queue.isFifo()) {
            throw notForThisQueue(Message.DEDUPLICATION_ID, given);
        }
        return given == null && queue.isFifo()
                ? Digests.sha256(fields.required(Message.BODY).getBytes(UTF_8))
                : given;
    }

    private static int delay(SqsQueue queue, Fields fields) {
        int usual = queue.number(Attribute.DELAY);
        int own = fields.number(Attribute.DELAY.label, 0, Attribute.DELAY.most, queue.isFifo() ? 0 : usual);
        if (queue.isFifo() && own > 0) {
            throw notForThisQueue(Attribute.DELAY.label, own);
        }
        return queue.isFifo() ? usual : own;
    }

    /** No Idempotency-Key has a tab. The queue's number keeps it apart from a deleted queue of the same name. */
    private static @Nullable IdempotencyKey once(SqsQueue queue, @Nullable String group, Message message) {
        if (message.deduplicationId() == null) {
            return null;
        }
        String scope = "queue".equals(queue.text(Attribute.DEDUPLICATION_SCOPE)) ? "" : group;
        return new IdempotencyKey(
                queue.row().seq() + "\t" + scope + "\t" + message.deduplicationId(), Message.TYPE, DEDUPLICATION);
    }

    private static ObjectNode reply(SqsQueue queue, Message message, String job) {
        ObjectNode reply = Fields.object().put("MessageId", Ids.uuid(job)).put("MD5OfMessageBody", message.md5());
        if (!message.attributes().isEmpty()) {
            reply.put("MD5OfMessageAttributes", message.attributes().md5());
        }
        if (!message.system().isEmpty()) {
            reply.put("MD5OfMessageSystemAttributes", message.system().md5());
        }
        return queue.isFifo() ? reply.put("SequenceNumber", Message.sequenceNumber(job)) : reply;
    }

    private static NewJob.Moment after(int seconds) {
        return new NewJob.Moment(null, Duration.ofSeconds(seconds));
    }

    private static SqsError notForThisQueue(String parameter, Object value) {
        return SqsError.invalid(
                parameter, value, "The request include parameter that is not valid for this queue type.");
    }
}
