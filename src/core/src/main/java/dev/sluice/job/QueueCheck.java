package dev.sluice.job;

/**
 * What can be checked of a job only against its queue's settings. It runs in the commit that stores the job, which knows
 * them exactly, so it must be quick.
 */
@FunctionalInterface
public interface QueueCheck {
    QueueCheck NONE = queue -> {};

    /** Throws a {@link Refusal} if the job could never run in such a queue. */
    void against(QueueOptions queue);

    default QueueCheck and(QueueCheck other) {
        if (this == NONE || other == NONE) {
            return this == NONE ? other : this;
        }
        return queue -> {
            against(queue);
            other.against(queue);
        };
    }
}
