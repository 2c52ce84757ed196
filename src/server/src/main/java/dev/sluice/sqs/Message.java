package dev.sluice.sqs;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.job.Counts;
import dev.sluice.job.Ids;
import dev.sluice.job.MessageJobs;
import dev.sluice.job.json.Json;
import dev.sluice.job.json.RawJson;
import dev.sluice.store.Tables;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A message, as the input of a job holds it: under the names of {@code SendMessage}. Its group is the job's key.
 *
 * @param sender the name of the token that sent it
 */
record Message(
        String body,
        MessageAttributes attributes,
        MessageAttributes system,
        @Nullable String deduplicationId,
        @Nullable String sender) {

    static final String TYPE = MessageJobs.TYPE;

    static final String BODY = "MessageBody";
    static final String DEDUPLICATION_ID = "MessageDeduplicationId";
    static final String GROUP_ID = "MessageGroupId";
    static final String SENDER = "SenderId";

    /** A job of this type may also come from the API, with any input. That is then the body. */
    static Message stored(RawJson input) {
        Fields fields = new Fields(Fields.parse(input.bytes()).orElseGet(Fields::object));
        try {
            return of(fields, fields.text(DEDUPLICATION_ID), fields.text(SENDER));
        } catch (SqsError noMessage) {
            MessageAttributes none = new MessageAttributes(new TreeMap<>());
            return new Message(input.toString(), none, none, null, null);
        }
    }

    static Message of(Fields fields, @Nullable String deduplicationId, @Nullable String sender) {
        String body = fields.required(BODY);
        if (!isText(body)) {
            throw Code.INVALID_MESSAGE_CONTENTS.error("Invalid characters found. Valid unicode characters are"
                    + " #x9 | #xA | #xD | #x20 to #xD7FF | #xE000 to #xFFFD | #x10000 to #x10FFFF");
        }
        return new Message(
                body, MessageAttributes.ofUser(fields), MessageAttributes.ofSystem(fields), deduplicationId, sender);
    }

    /** Whether it has only the characters of XML. */
    static boolean isText(String text) {
        return text.codePoints()
                .allMatch(each -> (each >= 0x20 && each <= 0xD7FF)
                        || each == '\t'
                        || each == '\n'
                        || each == '\r'
                        || (each >= 0xE000 && each <= 0xFFFD)
                        || each >= 0x10000);
    }

    /** How many of a queue's jobs are messages. */
    static Counts counts(Tables tables, String queue) {
        return tables.counts().get(queue).orElse(Map.of()).getOrDefault(TYPE, Counts.NONE);
    }

    /** Of one length, so that they are in order as text too. */
    static String sequenceNumber(String job) {
        String digits = Long.toString(Ids.seq(job));
        return "1" + "0".repeat(19 - digits.length()) + digits;
    }

    int bytes() {
        return body.getBytes(UTF_8).length + attributes.bytes();
    }

    String md5() {
        return Digests.md5(body.getBytes(UTF_8));
    }

    RawJson input() {
        ObjectNode input = Fields.object().put(BODY, body);
        if (!attributes.isEmpty()) {
            input.set("MessageAttributes", attributes.json());
        }
        if (!system.isEmpty()) {
            input.set("MessageSystemAttributes", system.json());
        }
        if (deduplicationId != null) {
            input.put(DEDUPLICATION_ID, deduplicationId);
        }
        if (sender != null) {
            input.put(SENDER, sender);
        }
        return Json.write(input);
    }
}
