package dev.sluice.service;

import dev.sluice.engine.Caller;
import dev.sluice.engine.Engine;
import dev.sluice.engine.command.IdempotencyKey;
import dev.sluice.engine.command.SendSignal;
import dev.sluice.job.Ids;
import dev.sluice.job.Job;
import dev.sluice.job.Limits;
import dev.sluice.job.QueueScope;
import dev.sluice.job.StepEntry;
import dev.sluice.job.json.JsonShape;
import dev.sluice.service.request.Paging;
import dev.sluice.service.request.SignalRequest;
import dev.sluice.service.view.Page;
import dev.sluice.service.view.StepView;
import dev.sluice.service.view.StepWindow;
import dev.sluice.store.StepTable;
import dev.sluice.store.Tables;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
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
            Job job = Jobs.row(tables, id, scope);
            StepTable steps = tables.steps();
            return paging.page(
                    steps.scan(steps.after(job.seq(), paging.after(), paging.rowsToFetch()).stream()),
                    StepEntry::number,
                    StepEntry::bytes,
                    entry -> StepView.of(entry, job));
        });
    }

    /** So many of a job's entries: from the one of this name, or the latest if it has none such or too few follow. */
    public CompletableFuture<StepWindow> window(
            Caller caller, String id, @Nullable String name, int size, QueueScope scope) {
        return reader.answer(caller, Arrays.asList(StepWindow.class, id, name, size, scope), tables -> {
            Job job = Jobs.row(tables, id, scope);
            List<StepEntry.Id> all =
                    job.steps().entries() == 0 ? List.of() : tables.steps().after(job.seq(), 0, Limits.STEPS);
            int latest = Math.max(0, all.size() - size);
            int named = name == null ? -1 : all.indexOf(new StepEntry.Id(job.seq(), name));
            int from = named < 0 ? latest : Math.min(named, latest);
            int to = Math.min(all.size(), from + size);
            List<StepWindow.Entry> entries = tables.steps()
                    .scan(all.subList(from, to).stream())
                    .map(entry -> StepWindow.Entry.of(entry, job))
                    .toList();
            Stream<String> related = Stream.concat(
                    Stream.ofNullable(job.parents().first()),
                    entries.stream().flatMap(entry -> entry.children().stream()));
            return new StepWindow(
                    entries,
                    all.size(),
                    from,
                    from == 0 ? null : all.get(0).name(),
                    from == 0 ? null : all.get(Math.max(0, from - size)).name(),
                    to == all.size() ? null : all.get(to).name(),
                    job.steps().failedStep(),
                    job.steps().unread(),
                    relatives(tables, related, scope));
        });
    }

    private static Map<String, StepWindow.Relative> relatives(Tables tables, Stream<String> ids, QueueScope scope) {
        return tables.jobs()
                .scan(ids.map(Ids::seq).distinct())
                .filter(job -> scope.allows(job.spec().queue()))
                .collect(Collectors.toMap(
                        Job::id, job -> new StepWindow.Relative(job.spec().type(), job.state())));
    }
}
