package dev.sluice.dashboard;

import static dev.sluice.quarkus.Calls.ask;
import static java.util.Objects.requireNonNull;

import dev.sluice.core.Core;
import dev.sluice.dashboard.view.BulkForm;
import dev.sluice.dashboard.view.Filters;
import dev.sluice.dashboard.view.Words;
import dev.sluice.engine.command.JobAction;
import dev.sluice.job.Counts;
import dev.sluice.job.QueueScope;
import dev.sluice.job.State;
import dev.sluice.service.Futures;
import dev.sluice.service.Selection;
import dev.sluice.service.view.BulkResult;
import dev.sluice.store.JobFilter;
import io.quarkus.qute.TemplateInstance;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.subscription.BackPressureStrategy;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.LongStream;
import org.jboss.resteasy.reactive.RestMulti;

/**
 * Changes many jobs, and says how far it has come in a line for each slice. The lines are the answer to the request
 * that began it, so they need no state on the replica that the next request reaches. The work outlives that request.
 */
@Singleton
class BulkRuns {
    private final Core core;

    BulkRuns(Core core) {
        this.core = core;
    }

    /** The jobs that match and whose state allows the action. */
    Uni<BulkForm> count(JobAction action, Filters filters, QueueScope scope) {
        LongStream.Builder found = LongStream.builder();
        AtomicReference<Counts> counts = new AtomicReference<>(Counts.NONE);
        List<State> states = filters.within(scope).states().stream()
                .filter(action::appliesTo)
                .toList();
        return ask(caller -> Futures.forEach(
                        states,
                        state -> core.bulk.matching(caller, filters.in(state).within(scope), seqs -> {
                            seqs.forEach(found::add);
                            Selection.checkFits(counts.updateAndGet(soFar -> soFar.plus(state, seqs.size()))
                                    .total());
                        })))
                .map(done -> BulkForm.of(action, filters, requireNonNull(counts.get()), Selection.of(found.build())));
    }

    /** Changes those of the jobs that still match. */
    RestMulti<String> run(JobAction action, Filters filters, Selection jobs, QueueScope scope) {
        JobFilter filter = filters.within(scope);
        return Answers.lines(Multi.createFrom()
                .emitter(
                        lines -> ask(caller -> core.bulk.run(
                                        caller, action, filter, jobs, soFar -> lines.emit(progress(action, soFar))))
                                .subscribe()
                                .with(
                                        result -> lines.emit(outcome(action, result))
                                                .complete(),
                                        lines::fail),
                        BackPressureStrategy.LATEST));
    }

    private static TemplateInstance progress(JobAction action, BulkResult soFar) {
        return Templates.message("running", share(action, soFar) + " so far. It goes on if you leave this page.");
    }

    private static TemplateInstance outcome(JobAction action, BulkResult result) {
        if (result.whyLeft() != null) {
            return Templates.message("full", share(action, result) + ": " + result.whyLeft());
        }
        return Templates.message(
                result.changed() == 0 ? "full" : "succeeded",
                share(action, result)
                        + (result.changed() < result.matched() ? ": the rest have changed since the count." : "."));
    }

    private static String share(JobAction action, BulkResult result) {
        return Words.count(result.changed()) + " of " + Words.count(result.matched())
                + switch (action) {
                    case RETRY -> " retried";
                    case CANCEL -> " cancelled";
                    case DELETE -> " deleted";
                    case REPLAY -> " replayed";
                };
    }
}
