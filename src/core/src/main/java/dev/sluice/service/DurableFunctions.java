package dev.sluice.service;

import dev.sluice.engine.Caller;
import dev.sluice.engine.Engine;
import dev.sluice.engine.command.IdempotencyKey;
import dev.sluice.engine.command.SendSignal;
import dev.sluice.engine.state.Unknown;
import dev.sluice.job.Job;
import dev.sluice.job.QueueScope;
import dev.sluice.job.StepEntry;
import dev.sluice.job.json.JsonShape;
import dev.sluice.service.request.Paging;
import dev.sluice.service.request.SignalRequest;
import dev.sluice.service.view.Page;
import dev.sluice.service.view.StepView;
import dev.sluice.store.StepTable;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What callers do with a durable function from outside: signal it, and read its steps. */
public final class DurableFunctions {
    private final Reader reader;
    private final Engine engine;

    /** A signal that is stored, with the id of its job. */
    @JsonShape
    public record Signalled(String job, String name) {}

    public DurableFunctions(Reader reader, Engine engine) {
        this.reader = reader;
        this.engine = engine;
    }

    public CompletableFuture<Signalled> signal(
            Caller caller, SignalRequest request, @Nullable IdempotencyKey idempotency, QueueScope scope) {
        SendSignal signal = request.command(idempotency, scope);
        return engine.run(caller, signal).thenApply(job -> new Signalled(job, signal.name()));
    }

    /** A job's entries, oldest first. */
    public CompletableFuture<Page<StepView>> steps(Caller caller, String id, Paging paging, QueueScope scope) {
        return reader.answer(caller, List.of(StepView.class, id, paging, scope), tables -> {
            Job job = tables.jobs().byId(id).orElseThrow(() -> Unknown.job(id));
            scope.check(job.spec().queue());
            StepTable steps = tables.steps();
            return paging.page(
                    steps.scan(steps.after(job.seq(), paging.after(), paging.rowsToFetch()).stream()),
                    StepEntry::number,
                    StepEntry::bytes,
                    entry -> StepView.of(entry, job));
        });
    }
}
