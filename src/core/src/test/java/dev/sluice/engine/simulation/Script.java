package dev.sluice.engine.simulation;

import dev.sluice.job.StepEntry;
import dev.sluice.job.StepEntry.Kind;
import dev.sluice.job.StepEntry.Status;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The code of a durable function: stages in turn, each of which has branches side by side. */
record Script(List<Stage> stages) {
    record Stage(List<List<Call>> branches) {}

    /**
     * @param caught whether the function goes on if it fails
     * @param seed what its arguments follow from, so that they are alike at each replay
     * @param children those that a join asks for
     */
    record Call(String name, Kind kind, boolean caught, long seed, List<String> children) {
        Call joining(List<String> started) {
            return new Call(name + started, kind, caught, seed, started);
        }
    }

    /**
     * Where a replay stops. With no calls and no failure, the function has returned.
     *
     * @param failure the step whose failure nothing catches, or null
     */
    record Position(List<Call> calls, String failure) {}

    /** Calls are named by their place, so the code of a deploy meets the entries of the code before it. */
    static Script of(Dice dice, List<Kind> kinds) {
        List<Stage> stages = new ArrayList<>();
        for (int length = 1 + dice.below(3); stages.size() < length; ) {
            List<List<Call>> branches = new ArrayList<>();
            for (int width = dice.oneIn(2) ? 1 : 2 + dice.below(2); branches.size() < width; ) {
                String place = "call" + stages.size() + branches.size();
                Call first = call(dice, place, dice.among(kinds));
                branches.add(
                        dice.oneIn(5) ? List.of(first, call(dice, place + "+", dice.among(kinds))) : List.of(first));
            }
            stages.add(new Stage(branches));
        }
        if (!dice.oneIn(5)) {
            stages.add(new Stage(List.of(List.of(call(dice, "join", Kind.JOIN)))));
        }
        return new Script(stages);
    }

    /** Runs from the top, as far as these entries answer. */
    Position replay(Map<String, StepEntry> entries) {
        List<String> children = new ArrayList<>();
        List<Call> open = new ArrayList<>();
        for (int i = 0; i < stages.size() && open.isEmpty(); i++) {
            List<String> started = List.copyOf(children);
            for (List<Call> branch : stages.get(i).branches) {
                for (Call call : asMade(branch, started)) {
                    StepEntry entry = entries.get(call.name);
                    if (entry == null || entry.kind() != call.kind || !entry.isOver()) {
                        open.add(call);
                        break;
                    } else if (entry.status() == Status.FAILED && !call.caught) {
                        return new Position(List.of(), call.name);
                    } else if (entry.child() != null) {
                        children.add(entry.child());
                    }
                }
            }
        }
        return new Position(open, null);
    }

    /** A join is of all that earlier stages have started, and one of nothing makes no call. */
    private static List<Call> asMade(List<Call> branch, List<String> started) {
        return branch.stream()
                .filter(call -> call.kind != Kind.JOIN || !started.isEmpty())
                .map(call -> call.kind == Kind.JOIN ? call.joining(started) : call)
                .toList();
    }

    private static Call call(Dice dice, String name, Kind kind) {
        return new Call(name, kind, !dice.oneIn(3), dice.below(Integer.MAX_VALUE), List.of());
    }
}
