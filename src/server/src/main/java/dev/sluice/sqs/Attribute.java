package dev.sluice.sqs;

import dev.sluice.job.Limits;
import dev.sluice.job.MessageProfile;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The attributes of a queue that a caller can set, with their defaults and the values that they take. */
enum Attribute {
    DELAY("DelaySeconds", "0", 0, 900),
    MESSAGE_SIZE("MaximumMessageSize", "1048576", 1024, Limits.MIB),
    RETENTION("MessageRetentionPeriod", Long.toString(MessageProfile.USUAL_LIFETIME.toSeconds()), 60, 1_209_600),
    WAIT("ReceiveMessageWaitTimeSeconds", "0", 0, 20),
    VISIBILITY("VisibilityTimeout", "30", 0, 43_200),
    KEY_REUSE("KmsDataKeyReusePeriodSeconds", null, 60, 86_400),
    KEY("KmsMasterKeyId", null, "[ -~]{0,2048}"),
    ENCRYPTED("SqsManagedSseEnabled", "false", "true|false"),
    POLICY("Policy", null, null),
    REDRIVE("RedrivePolicy", null, null),
    REDRIVE_ALLOW("RedriveAllowPolicy", null, null),
    FIFO("FifoQueue", "true", "true|false"),
    CONTENT_DEDUPLICATION("ContentBasedDeduplication", "false", "true|false"),
    DEDUPLICATION_SCOPE("DeduplicationScope", "queue", "queue|messageGroup"),
    THROUGHPUT("FifoThroughputLimit", "perQueue", "perQueue|perMessageGroupId");

    private static final int DOCUMENT_CHARS = 20_480;

    final String label;
    final int least;
    final int most;
    private final @Nullable String usual;

    /** Null for a JSON document. */
    private final @Nullable String form;

    Attribute(String label, @Nullable String usual, int least, int most) {
        this(label, usual, "\\d{1,9}", least, most);
    }

    Attribute(String label, @Nullable String usual, @Nullable String form) {
        this(label, usual, form, 0, 0);
    }

    Attribute(String label, @Nullable String usual, @Nullable String form, int least, int most) {
        this.label = label;
        this.usual = usual;
        this.form = form;
        this.least = least;
        this.most = most;
    }

    static Optional<Attribute> named(String label) {
        return Arrays.stream(values()).filter(each -> each.label.equals(label)).findFirst();
    }

    static SqsError unknown(String label) {
        return Code.INVALID_ATTRIBUTE_NAME.error("Unknown Attribute " + label + ".");
    }

    boolean isForFifo() {
        return compareTo(FIFO) >= 0;
    }

    /** Null if the queue does not have it. */
    @Nullable
    String in(MessageProfile profile) {
        if (isForFifo() && !profile.ordered()) {
            return null;
        }
        String set = profile.attributes().get(label);
        if (set == null && this == KEY_REUSE && KEY.in(profile) != null) {
            return "300";
        }
        return set != null ? set : usual;
    }

    /** The value as it is stored and shown. An empty one takes the attribute away. */
    String checked(String given) {
        if (form == null) {
            if (given.length() > DOCUMENT_CHARS) {
                throw invalid("It may have " + DOCUMENT_CHARS + " characters.");
            }
            return given.isEmpty() || this == REDRIVE
                    ? given
                    : Fields.parse(given)
                            .orElseThrow(() -> invalid("It must be a JSON object."))
                            .toString();
        }
        String value = form.equals("true|false") ? given.toLowerCase(Locale.ROOT) : given;
        if (most == 0) {
            if (!value.matches(form)) {
                throw invalid("It must match " + form + ".");
            }
            return value;
        }
        int number = value.matches(form) ? Integer.parseInt(value) : -1;
        if (number < least || number > most) {
            throw invalid("It must be an integer from " + least + " to " + most + ".");
        }
        return Integer.toString(number);
    }

    SqsError invalid(String reason) {
        return Code.INVALID_ATTRIBUTE_VALUE.error("Invalid value for the parameter " + label + ". Reason: " + reason);
    }
}
