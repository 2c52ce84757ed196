package dev.sluice.service.view;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.job.Job;
import dev.sluice.job.State;
import dev.sluice.job.StepEntry;
import dev.sluice.job.json.Json;
import dev.sluice.job.json.JsonShape;
import dev.sluice.job.json.RawJson;
import dev.sluice.service.request.EventCursor;
import dev.sluice.service.request.Paging;
import dev.sluice.store.StepTable;
import dev.sluice.store.Tables;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What has happened to a job since a follower was last told.
 *
 * @param next where it stands after these
 * @param last whether the job is final, and nothing is left to tell
 */
@JsonShape
public record Events(List<Event> items, @JsonIgnore EventCursor next, boolean last) {
    private static final int LARGEST_VALUE = 4 * 1024;

    /** One server-sent event. */
    public record Event(String id, String name, RawJson data) {
        /** As a stream has it. A step's value is stored as it was sent, and JSON can have a line break only between its tokens. */
        public String text() {
            String oneLine = data.toString().replace('\n', ' ').replace('\r', ' ');
            return "id: " + id + "\nevent: " + name + "\ndata: " + oneLine + "\n\n";
        }
    }

    /** The data of a {@code state} event. */
    @JsonShape
    record StateChange(State state, int attempt, @Nullable String error) {}

    public static Events since(EventCursor seen, Job job, Tables tables) {
        return new Telling(seen).of(job, tables);
    }

    private static final class Telling {
        private final List<Event> items = new ArrayList<>();
        private EventCursor cursor;

        Telling(EventCursor seen) {
            cursor = seen;
        }

        Events of(Job job, Tables tables) {
            EventCursor end = EventCursor.of(job);
            boolean isFinal = job.state().isFinal();
            if (cursor.equals(end)) {
                return new Events(items, end, isFinal);
            }
            if (cursor.state() == null && !isFinal) {
                state(job.state(), end.attempt(), job.error());
            } else if (cursor.state() != null && end.attempt() > cursor.attempt()) {
                // It may have ended since, but it comes before what it logged.
                state(State.RUNNING, end.attempt(), null);
            }
            LogView.read(tables, job, cursor.line()).forEach(line -> tell("log", line, cursor.atLine(line.number())));
            if (end.step() > cursor.step() && !steps(job, tables.steps())) {
                return new Events(items, cursor, false);
            }
            cursor = cursor.atLine(end.line()).atStep(end.step());
            if (job.progress() != null && !job.progress().equals(cursor.progress())) {
                tell("progress", job.progress(), cursor.with(job.progress()));
            }
            cursor = cursor.with(job.progress());
            if (isFinal || !cursor.equals(end)) {
                state(job.state(), end.attempt(), job.error());
            }
            return new Events(items, end, isFinal);
        }

        /** Tells of a page of them, and says whether that was all. */
        private boolean steps(Job job, StepTable steps) {
            Paging paging = new Paging(Long.MAX_VALUE, Paging.MAX_LIMIT);
            Page<StepEntry> page = paging.page(
                    steps.scan(steps.changedAfter(job.seq(), cursor.step(), paging.rowsToFetch()).stream()),
                    StepEntry::version,
                    StepEntry::bytes,
                    entry -> entry);
            for (StepEntry entry : page.items()) {
                StepView step = StepView.of(entry, job);
                boolean isLarge = step.value() != null && step.value().bytes().length > LARGEST_VALUE;
                tell(
                        "step",
                        isLarge ? Json.MAPPER.<ObjectNode>valueToTree(step).without("value") : step,
                        cursor.atStep(entry.version()));
            }
            return page.next() == null;
        }

        private void state(State state, int attempt, @Nullable String error) {
            tell("state", new StateChange(state, attempt, error), cursor.in(state, attempt));
        }

        private void tell(String name, Object data, EventCursor after) {
            cursor = after;
            items.add(new Event(after.text(), name, Json.write(data)));
        }
    }
}
