package dev.sluice.job;

import dev.sluice.job.MessageProfile.DeadLetter;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The jobs that are messages. The rules of a {@link MessageProfile} are for them, and for no other job of its queue. */
public final class MessageJobs {
    public static final String TYPE = "sqs";

    /** A message may be in flight for twelve hours, and is received until it is deleted or expires. */
    public static final Policy POLICY =
            new Policy(Duration.ofHours(12), Integer.MAX_VALUE, Duration.ZERO, Duration.ZERO);

    private MessageJobs() {}

    public static boolean isMessage(Job job) {
        return job.spec().type().equals(TYPE);
    }

    /** Whether it has been received in its queue, and so may come back while later ones of its group are in flight. */
    public static boolean wasReceived(Job job) {
        return isMessage(job) && job.spent() > 0;
    }

    /** When a job expires in a queue with this profile. Only a message follows it, unless a submit gave it its time. */
    public static @Nullable Instant expiry(Job job, @Nullable MessageProfile profile) {
        Instant own = job.spec().options().expiresAt();
        boolean deadLetter = job.spec().options().labels().containsKey(DeadLetter.ORIGIN);
        // No submit may ask for as many attempts as a send has.
        boolean sent = job.spec().retry().attempts() == POLICY.retry().attempts();
        if (own == null || !isMessage(job) || !(sent || deadLetter) || profile == null || profile.lifetime() == null) {
            return own;
        }
        return (deadLetter && profile.ordered() ? job.runAt() : job.createdAt()).plus(profile.lifetime());
    }
}
