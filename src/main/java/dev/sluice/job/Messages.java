package dev.sluice.job;

import dev.sluice.job.QueueProfile.DeadLetter;
import java.time.Duration;

/** The jobs that are SQS's messages. The rules of a {@link QueueProfile} are for them, and for no other job of its queue. */
public final class Messages {
    public static final String TYPE = "sqs";

    /** A message may be in flight for twelve hours, and is received until it is deleted or expires. */
    public static final Policy POLICY =
            new Policy(Duration.ofHours(12), Integer.MAX_VALUE, Duration.ZERO, Duration.ZERO);

    private Messages() {}

    public static boolean isMessage(Job job) {
        return job.spec().type().equals(TYPE);
    }

    public static boolean isDeadLetter(Job job) {
        return isMessage(job) && job.spec().options().labels().containsKey(DeadLetter.ORIGIN);
    }
}
