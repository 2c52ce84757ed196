package dev.sluice.service.request;

import dev.sluice.job.Job;
import dev.sluice.job.Progress;
import dev.sluice.job.Refusal;
import dev.sluice.job.State;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How much of a job a follower has been told. It is each event's id, so that any replica can go on from there.
 *
 * @param state null before the first
 * @param line the number of the last line of its log
 * @param step the version of the entry that changed last
 */
public record EventCursor(
        @Nullable State state,
        int attempt,
        long line,
        long step,
        @Nullable Progress progress) {
    public static final EventCursor START = new EventCursor(null, 0, 0, 0, null);

    private static final Pattern FORM =
            Pattern.compile("([a-z]*)-(\\d{1,9})-(\\d{1,18})-(\\d{1,18})(?:-(\\d{1,19})-(\\d{1,19}))?");

    /** That of someone who has been told everything. */
    public static EventCursor of(Job job) {
        return new EventCursor(
                job.state(),
                job.claim().attempt(),
                job.logEnd().lines(),
                job.steps().last(),
                job.progress());
    }

    public static EventCursor parse(String text) {
        Matcher form = FORM.matcher(text);
        try {
            if (form.matches()) {
                return new EventCursor(
                        form.group(1).isEmpty() ? null : State.of(form.group(1)),
                        Integer.parseInt(form.group(2)),
                        Long.parseLong(form.group(3)),
                        Long.parseLong(form.group(4)),
                        form.group(5) == null
                                ? null
                                : new Progress(Long.parseLong(form.group(5)), Long.parseLong(form.group(6))));
            }
        } catch (NumberFormatException | Refusal notOurs) {
            // It gets the same answer as one of another form.
        }
        throw Refusal.invalid("Last-Event-ID must be the id of an earlier event of this job");
    }

    public String text() {
        return (state == null ? "" : state.label()) + "-" + attempt + "-" + line + "-" + step
                + (progress == null ? "" : "-" + progress.done() + "-" + progress.total());
    }

    public EventCursor in(State next, int ofAttempt) {
        return new EventCursor(next, ofAttempt, line, step, progress);
    }

    public EventCursor atLine(long next) {
        return new EventCursor(state, attempt, next, step, progress);
    }

    public EventCursor atStep(long next) {
        return new EventCursor(state, attempt, line, next, progress);
    }

    public EventCursor with(@Nullable Progress next) {
        return new EventCursor(state, attempt, line, step, next);
    }
}
