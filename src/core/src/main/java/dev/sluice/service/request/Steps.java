package dev.sluice.service.request;

import static java.util.Objects.requireNonNull;

import dev.sluice.job.Limits;
import dev.sluice.job.NewJob;
import dev.sluice.job.Refusal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Checks that the members of a batch make a workflow that can finish. */
final class Steps {
    private static final int NAMES_IN_A_MESSAGE = 20;

    private final List<NewJob> jobs;
    private final Map<String, Integer> byName = new HashMap<>();

    private Steps(List<NewJob> jobs) {
        this.jobs = jobs;
    }

    static void check(List<NewJob> jobs) {
        Steps steps = new Steps(jobs);
        steps.checkNames();
        if (jobs.stream().anyMatch(job -> job.after() != null)) {
            steps.checkEdges();
            steps.checkNoCycle();
        }
    }

    private void checkNames() {
        for (int i = 0; i < jobs.size(); i++) {
            String name = name(i);
            Integer first = name == null ? null : byName.putIfAbsent(name, i);
            if (first != null) {
                throw at(i, "the name \"" + name + "\" is used twice; jobs[" + first + "] has it too");
            }
        }
    }

    private void checkEdges() {
        long edges = 0;
        for (int i = 0; i < jobs.size(); i++) {
            for (String name : after(i)) {
                Integer earlier = byName.get(name);
                if (earlier == null) {
                    throw at(i, "after has the unknown name \"" + name + "\"; no job of this batch is called so");
                }
                refuseUnique(earlier);
                refuseUnique(i);
                edges++;
            }
        }
        if (edges > Limits.EDGES) {
            throw Refusal.tooLarge(
                    "a workflow may have " + Limits.EDGES + " names in all its lists of after; this one has " + edges);
        }
    }

    /** Takes away the steps that wait for none, for as long as there are any. Each that is left waits for another such. */
    private void checkNoCycle() {
        int[] waitsFor = new int[jobs.size()];
        Map<Integer, List<Integer>> next = new HashMap<>();
        Deque<Integer> free = new ArrayDeque<>();
        for (int i = 0; i < jobs.size(); i++) {
            waitsFor[i] = after(i).size();
            for (String name : after(i)) {
                next.computeIfAbsent(index(name), absent -> new ArrayList<>()).add(i);
            }
            if (waitsFor[i] == 0) {
                free.add(i);
            }
        }
        while (!free.isEmpty()) {
            for (int step : next.getOrDefault(free.remove(), List.of())) {
                if (--waitsFor[step] == 0) {
                    free.add(step);
                }
            }
        }
        IntStream.range(0, jobs.size())
                .filter(step -> waitsFor[step] > 0)
                .findFirst()
                .ifPresent(step -> {
                    throw Refusal.invalid(
                            "the steps form a cycle, so none of them could start: " + cycleFrom(step, waitsFor));
                });
    }

    private String cycleFrom(int start, int[] waitsFor) {
        Set<Integer> path = new LinkedHashSet<>();
        int step = start;
        while (path.add(step)) {
            step = after(step).stream()
                    .map(this::index)
                    .filter(earlier -> waitsFor[earlier] > 0)
                    .findFirst()
                    .orElseThrow();
        }
        int first = step;
        List<String> cycle = path.stream()
                .dropWhile(each -> each != first)
                .map(each -> "\"" + name(each) + "\"")
                .toList();
        return String.join(" after ", cycle.stream().limit(NAMES_IN_A_MESSAGE).toList())
                + (cycle.size() > NAMES_IN_A_MESSAGE ? " and more" : " after " + cycle.get(0));
    }

    private void refuseUnique(int step) {
        if (jobs.get(step).spec().options().unique() != null) {
            throw at(
                    step,
                    "a step of a workflow cannot be unique, since its duplicate would be no step; use an Idempotency-Key");
        }
    }

    private int index(String name) {
        return requireNonNull(byName.get(name));
    }

    private @Nullable String name(int step) {
        return jobs.get(step).spec().options().name();
    }

    private List<String> after(int step) {
        NewJob.After after = jobs.get(step).after();
        return after == null ? List.of() : after.names();
    }

    private static Refusal at(int step, String mistake) {
        return Refusal.invalid(mistake).at("jobs[" + step + "]");
    }
}
