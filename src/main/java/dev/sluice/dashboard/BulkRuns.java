package dev.sluice.dashboard;

import dev.sluice.dashboard.view.BulkForm;
import dev.sluice.dashboard.view.Filters;
import dev.sluice.dashboard.view.Words;
import dev.sluice.engine.command.ChangeMany.Action;
import dev.sluice.job.Counts;
import dev.sluice.job.QueueScope;
import dev.sluice.queue.BulkActions;
import dev.sluice.queue.Selection;
import dev.sluice.queue.view.BulkResult;
import dev.sluice.store.JobFilter;
import io.quarkus.qute.TemplateInstance;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.subscription.BackPressureStrategy;
import jakarta.inject.Singleton;
import jakarta.ws.rs.DELETE;
import java.util.stream.LongStream;
import org.jboss.resteasy.reactive.RestMulti;

/**
 * Changes many jobs, and says how far it has come in a line for each slice. The lines are the answer to the request
 * that began it, so they need no state on the replica that the next request reaches. The work outlives that request.
 */
@Singleton
class BulkRuns {
    private final BulkActions bulk;

    BulkRuns(BulkActions bulk) {
        this.bulk = bulk;
    }

    /** The jobs that match and whose state allows the action. */
    Uni<BulkForm> count(Action action, Filters filters, QueueScope scope) {
        LongStream.Builder found = LongStream.builder();
        return Multi.createFrom()
                .iterable(filters.within(scope).states())
                .filter(action::appliesTo)
                .onItem()
                .transformToMultiAndConcatenate(
                        state -> bulk.matching(filters.in(state).within(scope))
                                .invoke(seqs -> seqs.forEach(found::add))
                                .map(seqs -> Counts.NONE.plus(state, seqs.size())))
                .onItem()
                .scan(() -> Counts.NONE, Counts::plus)
                .invoke(soFar -> Selection.checkFits(soFar.total()))
                .collect()
                .last()
                .map(counts -> BulkForm.of(action, filters, counts, Selection.of(found.build())));
    }

    /** Changes those of the jobs that still match. */
    RestMulti<String> run(Action action, Filters filters, Selection jobs, QueueScope scope) {
        JobFilter filter = filters.within(scope);
        return Answers.lines(Multi.createFrom()
                .emitter(
                        lines -> bulk.run(action, filter, jobs, soFar -> lines.emit(progress(action, soFar)))
                                .subscribe()
                                .with(
                                        result -> lines.emit(outcome(action, result))
                                                .complete(),
                                        lines::fail),
                        BackPressureStrategy.LATEST));
    }

    private static TemplateInstance progress(Action action, BulkResult soFar) {
        return Templates.message("running", share(action, soFar) + " so far. It goes on if you leave this page.");
    }

    private static TemplateInstance outcome(Action action, BulkResult result) {
        if (result.whyLeft() != null) {
            return Templates.message("full", share(action, result) + ": " + result.whyLeft());
        }
        return Templates.message(
                result.changed() == 0 ? "full" : "succeeded",
                share(action, result)
                        + (result.changed() < result.matched() ? ": the rest have changed since the count." : "."));
    }

    private static String share(Action action, BulkResult result) {
        return Words.count(result.changed()) + " of " + Words.count(result.matched())
                + switch (action) {
                    case RETRY -> " retried";
                    case CANCEL -> " cancelled";
                    case DELETE -> " deleted";
                };
    }
}
