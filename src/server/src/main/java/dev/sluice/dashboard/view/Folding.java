package dev.sluice.dashboard.view;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import dev.sluice.job.State;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Puts a workflow's steps into columns of boxes, each step to the right of those it comes after. However many there are,
 * a few dozen boxes remain: steps that say little share one, and those that failed or run keep their own.
 */
final class Folding {
    /** The most boxes in a column. */
    static final int ROWS = 8;
    /** The most columns that are drawn step by step. */
    static final int COLUMNS = 12;

    private static final List<State> MOST_TELLING_FIRST = List.of(
            State.FAILED,
            State.RUNNING,
            State.QUEUED,
            State.SCHEDULED,
            State.SUSPENDED,
            State.BLOCKED,
            State.CANCELLED,
            State.SUCCEEDED);

    /** One step, or several that are drawn as one. */
    record Box(List<Step> steps) {}

    private Folding() {}

    static List<List<Box>> columns(List<Step> steps) {
        List<List<Step>> stages = stages(steps);
        Set<Integer> drawn = worthDrawing(stages);
        List<List<Box>> columns = new ArrayList<>();
        List<Step> passed = new ArrayList<>();
        for (int i = 0; i < stages.size(); i++) {
            if (!drawn.contains(i)) {
                passed.addAll(stages.get(i));
                continue;
            }
            if (!passed.isEmpty()) {
                columns.add(List.of(new Box(List.copyOf(passed))));
                passed.clear();
            }
            columns.add(boxes(stages.get(i)));
        }
        return columns;
    }

    /** The state that says most about these steps. */
    static State mostTelling(List<Step> steps) {
        return MOST_TELLING_FIRST.get(
                steps.stream().mapToInt(Folding::rank).min().orElseThrow());
    }

    /** A stage is the steps whose last predecessor is in the stage before. */
    private static List<List<Step>> stages(List<Step> steps) {
        Set<String> known = steps.stream().map(Step::id).collect(toSet());
        Map<String, List<Step>> followers = new HashMap<>();
        Map<String, Integer> awaited = new HashMap<>();
        for (Step step : steps) {
            step.after().stream().filter(known::contains).forEach(earlier -> {
                followers.computeIfAbsent(earlier, none -> new ArrayList<>()).add(step);
                awaited.merge(step.id(), 1, Integer::sum);
            });
        }
        List<List<Step>> stages = new ArrayList<>();
        List<Step> stage =
                steps.stream().filter(step -> !awaited.containsKey(step.id())).toList();
        while (!stage.isEmpty()) {
            stages.add(stage);
            List<Step> next = new ArrayList<>();
            for (Step earlier : stage) {
                for (Step step : followers.getOrDefault(earlier.id(), List.of())) {
                    if (awaited.merge(step.id(), -1, Integer::sum) == 0) {
                        next.add(step);
                    }
                }
            }
            stage = next;
        }
        return stages;
    }

    /** All of a short workflow. Of a long one, its ends and the stage where it stands, with that one's neighbours. */
    private static Set<Integer> worthDrawing(List<List<Step>> stages) {
        int last = stages.size() - 1;
        if (stages.size() <= COLUMNS) {
            return IntStream.rangeClosed(0, last).boxed().collect(toSet());
        }
        int front = IntStream.rangeClosed(0, last)
                .boxed()
                .min(Comparator.comparingInt(i -> MOST_TELLING_FIRST.indexOf(mostTelling(stages.get(i)))))
                .orElseThrow();
        return new HashSet<>(List.of(0, front - 1, front, front + 1, last));
    }

    private static List<Box> boxes(List<Step> stage) {
        Set<String> own = stage.stream()
                .sorted(Comparator.comparingInt(Folding::rank))
                .limit(stage.size() <= ROWS ? ROWS : ROWS - 1)
                .map(Step::id)
                .collect(toSet());
        Map<Boolean, List<Step>> parts = stage.stream().collect(groupingBy(step -> own.contains(step.id())));
        return Stream.concat(
                        parts.getOrDefault(true, List.of()).stream().map(step -> new Box(List.of(step))),
                        Stream.ofNullable(parts.get(false)).map(Box::new))
                .toList();
    }

    private static int rank(Step step) {
        return MOST_TELLING_FIRST.indexOf(step.state());
    }
}
