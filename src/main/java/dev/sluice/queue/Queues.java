package dev.sluice.queue;

import static dev.sluice.job.Refusal.Reason.NOT_FOUND;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.job.Counts;
import dev.sluice.job.Job;
import dev.sluice.job.Limits;
import dev.sluice.job.Names;
import dev.sluice.job.QueueLimits;
import dev.sluice.job.Refusal;
import dev.sluice.job.State;
import dev.sluice.queue.ledger.Ledger;
import dev.sluice.queue.ledger.LedgerRules;
import dev.sluice.queue.ledger.QueueBook;
import dev.sluice.queue.ledger.Reader;
import dev.sluice.queue.ledger.Write;
import dev.sluice.queue.ledger.Writer;
import dev.sluice.queue.request.Paging;
import dev.sluice.queue.request.QueueRequest;
import dev.sluice.queue.request.Submissions;
import dev.sluice.queue.view.Page;
import dev.sluice.queue.view.QueueView;
import dev.sluice.store.JobFilter;
import dev.sluice.store.StoredQueue;
import dev.sluice.store.Tables;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;

/** The named queues: their settings, their counts, and what can be done with one as a whole. */
@Singleton
public class Queues {
    private static final int RETRIED_AT_ONCE = 1000;

    private final Reader reader;
    private final Writer writer;
    private final QueueLimits defaults;

    Queues(Reader reader, Writer writer, LedgerRules rules) {
        this.reader = reader;
        this.writer = writer;
        defaults = rules.defaults();
    }

    /** Every queue, by name. */
    public Uni<List<QueueView>> all() {
        return reader.read(tables -> {
            QueueBook book = new QueueBook(tables.queues(), defaults);
            return book.all().stream().map(queue -> view(tables, book, queue)).toList();
        });
    }

    public Uni<Page<QueueView>> list(Paging paging) {
        return reader.read(tables -> {
            QueueBook book = new QueueBook(tables.queues(), defaults);
            List<StoredQueue> newestFirst = book.all().stream()
                    .filter(queue -> queue.seq() < paging.before())
                    .sorted(Comparator.comparingLong(StoredQueue::seq).reversed())
                    .toList();
            return paging.page(newestFirst, StoredQueue::seq, queue -> view(tables, book, queue));
        });
    }

    public Uni<QueueView> get(String name) {
        return reader.read(tables -> {
            QueueBook book = new QueueBook(tables.queues(), defaults);
            return view(tables, book, book.named(name, NOT_FOUND));
        });
    }

    /** Creates a queue or replaces its settings. */
    public Uni<QueueView> put(String name, QueueRequest request) {
        return writer.change(ledger -> {
            QueueLimits limits = request.over(defaults);
            QueueBook book = ledger.queues();
            StoredQueue old = book.find(Names.name("a queue's name", name)).orElseGet(() -> create(ledger, name));
            // A start that was put off under another rate would hold up the new one.
            long nextStart = Objects.equals(limits.rate(), book.limits(old).rate()) ? old.nextStartNanos() : 0;
            boolean paused = requireNonNullElse(request.paused(), old.paused());
            return view(ledger, book.save(new StoredQueue(old.seq(), name, limits, paused, nextStart)));
        });
    }

    /** A paused queue accepts jobs and starts none. */
    public Uni<QueueView> setPaused(String name, boolean paused) {
        return writer.change(ledger -> view(
                ledger,
                ledger.queues().save(ledger.queues().named(name, NOT_FOUND).withPaused(paused))));
    }

    /** Its finished jobs stay readable for their retention. */
    public Uni<Void> delete(String name) {
        return writer.change(ledger -> {
                    StoredQueue queue = ledger.queues().named(name, NOT_FOUND);
                    long unfinished = ledger.queues().counts(name).unfinished();
                    if (name.equals(Submissions.DEFAULT_QUEUE)) {
                        throw Refusal.wrongState("the queue default always exists");
                    } else if (unfinished > 0) {
                        throw Refusal.wrongState(
                                "only an empty queue can be deleted; wait for or cancel its unfinished jobs: "
                                        + unfinished);
                    }
                    ledger.queues().delete(name);
                    return queue;
                })
                .replaceWithVoid();
    }

    /** Reopens the failed jobs that fit, newest first. */
    public Uni<QueueView> retry(String name) {
        return retryBefore(name, Long.MAX_VALUE).chain(() -> get(name));
    }

    /** A transaction for each page, so that a long list of failures holds up nobody. */
    private Uni<Void> retryBefore(String name, long before) {
        return writer.change(Write.Phase.ADMIT, ledger -> retryPage(ledger, name, before))
                .chain(next -> next.isPresent()
                        ? retryBefore(name, next.getAsLong())
                        : Uni.createFrom().voidItem());
    }

    private static OptionalLong retryPage(Ledger ledger, String name, long before) {
        QueueBook book = ledger.queues();
        int capacity = book.limits(book.named(name, NOT_FOUND)).capacity();
        List<Job> failed = ledger.tables()
                .jobs()
                .list(new JobFilter(name, State.FAILED, null, null, null), before, RETRIED_AT_ONCE);
        Jobs.retryThoseThatFit(ledger, failed);
        boolean more = failed.size() == RETRIED_AT_ONCE && book.counts(name).unfinished() < capacity;
        return more ? OptionalLong.of(failed.get(RETRIED_AT_ONCE - 1).seq()) : OptionalLong.empty();
    }

    private static StoredQueue create(Ledger ledger, String name) {
        if (ledger.queues().all().size() >= Limits.QUEUES) {
            throw Refusal.tooLarge("there may be " + Limits.QUEUES + " queues; give jobs a key to keep tenants apart");
        }
        return new StoredQueue(ledger.nextSeq(), name, null, false, 0);
    }

    private static QueueView view(Ledger ledger, StoredQueue queue) {
        return view(ledger.tables(), ledger.queues(), queue);
    }

    private static QueueView view(Tables tables, QueueBook book, StoredQueue queue) {
        Counts counts = book.counts(queue.name());
        Instant oldest = counts.queued() == 0
                ? null
                : tables.backlog().oldest(queue.name()).map(Job::waitingSince).orElse(null);
        return QueueView.of(queue.name(), book.limits(queue), queue.paused(), counts, oldest);
    }
}
