package dev.sluice.queue;

import dev.sluice.job.Batch;
import dev.sluice.job.Job;
import dev.sluice.job.Limits;
import dev.sluice.job.Refusal;
import dev.sluice.job.State;
import dev.sluice.queue.ledger.Ledger;
import dev.sluice.queue.ledger.Reader;
import dev.sluice.queue.ledger.Write;
import dev.sluice.queue.ledger.Writer;
import dev.sluice.queue.request.Paging;
import dev.sluice.queue.view.BatchView;
import dev.sluice.queue.view.Page;
import dev.sluice.store.JobFilter;
import dev.sluice.store.Tables;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What can be done with a batch once it is stored. */
@Singleton
public class Batches {
    private final Reader reader;
    private final Writer writer;
    private final Watchers watchers;

    Batches(Reader reader, Writer writer, Watchers watchers) {
        this.reader = reader;
        this.writer = writer;
        this.watchers = watchers;
    }

    /** The batch as soon as it is finished, or as it stands after {@code wait}. */
    public Uni<BatchView> get(String id, Duration wait) {
        return watchers.await(id, wait, tables -> read(tables, id), BatchView::finished);
    }

    public Uni<Page<BatchView>> list(Paging paging) {
        return reader.read(tables -> tables.batches().list(paging.before(), paging.rowsToFetch()))
                .map(batches -> paging.page(batches, Batch::seq, BatchView::of));
    }

    /** Cancels the members that are unfinished. */
    public Uni<BatchView> cancel(String id) {
        return writer.change(ledger -> {
            for (Job member : members(ledger, id, null)) {
                if (!member.state().isFinal()) {
                    ledger.change(member, member.cancelled(ledger.now()));
                }
            }
            return read(ledger.tables(), id);
        });
    }

    /** Reopens the failed members that fit. */
    public Uni<BatchView> retry(String id) {
        return writer.change(Write.Phase.ADMIT, ledger -> {
            Jobs.retryThoseThatFit(ledger, members(ledger, id, State.FAILED));
            return read(ledger.tables(), id);
        });
    }

    /** In the order that they were sent. */
    static List<Job> members(Ledger ledger, String id, @Nullable State state) {
        read(ledger.tables(), id);
        List<Job> members = new ArrayList<>(
                ledger.tables().jobs().list(JobFilter.membersOf(id, state), Long.MAX_VALUE, Limits.BATCH_JOBS));
        Collections.reverse(members);
        return members;
    }

    private static BatchView read(Tables tables, String id) {
        return tables.batches().find(List.of(id)).stream()
                .findFirst()
                .map(BatchView::of)
                .orElseThrow(() -> Refusal.notFound(
                        "there is no batch with the id " + id + "; a finished batch is kept only for its retention"));
    }
}
