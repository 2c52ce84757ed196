package dev.sluice.dashboard.view;

import static java.util.stream.Collectors.joining;

import dev.sluice.job.Refusal;
import dev.sluice.service.view.QueueView;
import io.quarkus.qute.TemplateData;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;

/** What can be the matter with a queue, the worst first. */
@TemplateData
public enum Trouble {
    FULL("full", "full"),
    NEARLY_FULL("full", "nearly full"),
    RETRYING("retrying", "retrying"),
    BEHIND("full", "behind"),
    PAUSED("paused", "paused");

    /** The percentage from which a queue is nearly full. */
    private static final int NEARLY = 80;
    /** How long a job waits before its queue is behind. */
    private static final Duration LONG_WAIT = Duration.ofMinutes(15);

    private final String kind;
    private final String label;

    Trouble(String kind, String label) {
        this.kind = kind;
        this.label = label;
    }

    public static Trouble of(String label) {
        return Arrays.stream(values())
                .filter(trouble -> trouble.label.equals(label))
                .findFirst()
                .orElseThrow(() -> Refusal.invalid("unknown status \"" + label + "\"; the known ones are "
                        + Arrays.stream(values()).map(Trouble::label).collect(joining(", "))));
    }

    /** The mark and the colour that it bears. */
    public String kind() {
        return kind;
    }

    public String label() {
        return label;
    }

    boolean affects(Checkup checkup, Instant now) {
        QueueView queue = checkup.queue();
        Instant oldest = queue.oldestQueuedAt();
        return switch (this) {
            case FULL -> queue.isFull();
            case NEARLY_FULL -> !queue.isFull() && checkup.percentFull() >= NEARLY;
            case RETRYING -> checkup.retrying() > 0;
            case BEHIND ->
                !queue.paused() && oldest != null && oldest.plus(LONG_WAIT).isBefore(now);
            case PAUSED -> queue.paused();
        };
    }
}
