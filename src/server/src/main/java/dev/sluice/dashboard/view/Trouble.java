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
    DAMAGED("unserved", "damaged", "have damaged settings"),
    FULL("full", "full", "are full"),
    KEY_DAMAGED("unserved", "key damaged", "have a key with damaged settings"),
    KEY_STOPPED("failed", "key stopped", "have a key that a failed job has stopped"),
    BREAKER_OPEN("unserved", "breaker open", "have an open breaker"),
    KEY_FULL("full", "key full", "have a full key"),
    NEARLY_FULL("full", "nearly full", "are nearly full"),
    RETRYING("retrying", "retrying", "are retrying"),
    BEHIND("full", "behind", "are behind"),
    PAUSED("paused", "paused", "are paused"),
    KEY_PAUSED("paused", "key paused", "have a paused key");

    /** The percentage from which a queue is nearly full. */
    private static final int NEARLY = 80;
    /** How long a job waits before its queue is behind. */
    private static final Duration LONG_WAIT = Duration.ofMinutes(15);

    private final String kind;
    private final String label;
    private final String ofSeveral;

    Trouble(String kind, String label, String ofSeveral) {
        this.kind = kind;
        this.label = label;
        this.ofSeveral = ofSeveral;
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

    String said(int queues) {
        return Words.count(queues) + " queues " + ofSeveral;
    }

    boolean affects(Checkup checkup, Instant now) {
        QueueView queue = checkup.queue();
        Instant oldest = queue.oldestQueuedAt();
        return switch (this) {
            case DAMAGED -> queue.damage() != null;
            case FULL -> queue.isFull();
            case KEY_DAMAGED, KEY_STOPPED, BREAKER_OPEN, KEY_FULL, KEY_PAUSED ->
                !checkup.keysWith(this).isEmpty();
            case NEARLY_FULL -> !queue.isFull() && checkup.percentFull() >= NEARLY;
            case RETRYING -> checkup.retrying().total() > 0;
            case BEHIND ->
                !queue.paused() && oldest != null && oldest.plus(LONG_WAIT).isBefore(now);
            case PAUSED -> queue.paused();
        };
    }
}
