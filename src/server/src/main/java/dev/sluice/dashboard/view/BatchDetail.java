package dev.sluice.dashboard.view;

import static java.util.stream.Collectors.toSet;

import dev.sluice.job.State;
import dev.sluice.service.view.BatchView;
import dev.sluice.service.view.Member;
import io.quarkus.qute.TemplateData;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A batch's page.
 *
 * @param failures its first failed members
 * @param graph null unless one member comes after another
 */
@TemplateData
public record BatchDetail(
        BatchRow row,
        List<Figure> totals,
        List<Failure> failures,
        @Nullable Graph graph) {
    private static final int FAILURES_SHOWN = 10;

    @TemplateData
    public record Failure(String id, String label, @Nullable String error) {}

    public static BatchDetail of(BatchView batch, List<Member> members, Instant now) {
        Filters itsJobs = Filters.NONE.with("batch", batch.id());
        List<Step> steps = steps(members);

        return new BatchDetail(
                BatchRow.of(batch, now),
                Figure.all(batch.counts(), itsJobs),
                steps.stream()
                        .filter(step -> step.state() == State.FAILED)
                        .limit(FAILURES_SHOWN)
                        .map(step -> new Failure(step.id(), step.label(), step.error()))
                        .toList(),
                steps.stream().allMatch(step -> step.after().isEmpty()) ? null : Graph.of(steps, itsJobs));
    }

    private static List<Step> steps(List<Member> members) {
        Set<String> ids = members.stream().map(Member::id).collect(toSet());
        Map<Long, List<String>> after = new HashMap<>();
        for (Member job : members) {
            job.next()
                    .forEach(step -> after.computeIfAbsent(step, none -> new ArrayList<>())
                            .add(job.id()));
            if (job.parent() != null && ids.contains(job.parent())) {
                after.computeIfAbsent(job.seq(), none -> new ArrayList<>()).add(job.parent());
            }
        }
        return members.stream()
                .map(job -> new Step(
                        job.id(), job.label(), job.state(), job.error(), after.getOrDefault(job.seq(), List.of())))
                .toList();
    }
}
