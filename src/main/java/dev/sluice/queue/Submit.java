package dev.sluice.queue;

import dev.sluice.job.Job;
import dev.sluice.job.NewBatch;
import dev.sluice.job.NewJob;
import dev.sluice.queue.ledger.Demand;
import dev.sluice.queue.ledger.Ledger;
import dev.sluice.queue.request.Idempotency;
import dev.sluice.queue.view.BatchView;
import dev.sluice.store.Receipt;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The entry of something new, which an idempotency key makes only once. */
abstract class Submit<T> implements Entry<T> {
    private final @Nullable Idempotency idempotency;

    private Submit(@Nullable Idempotency idempotency) {
        this.idempotency = idempotency;
    }

    /** The answer to a replay. */
    abstract T stored(Ledger ledger, String id);

    @Override
    public final Optional<T> withoutRoom(Ledger ledger) {
        if (idempotency == null) {
            return Optional.empty();
        }
        Optional<Receipt> receipt = ledger.receipts().find(idempotency.key());
        if (receipt.isPresent() && !receipt.get().fingerprint().equals(idempotency.fingerprint())) {
            throw idempotency.reused();
        }
        return receipt.map(found -> stored(ledger, found.target()));
    }

    final void remember(Ledger ledger, String id) {
        if (idempotency != null) {
            ledger.receipts().insert(new Receipt(idempotency.key(), idempotency.fingerprint(), id));
        }
    }

    static final class OfJob extends Submit<WholeJob> {
        private final NewJob job;

        OfJob(NewJob job, @Nullable Idempotency idempotency) {
            super(idempotency);
            this.job = job;
        }

        @Override
        public Demand demand() {
            return Demand.of(job.spec());
        }

        @Override
        public WholeJob enter(Ledger ledger) {
            Job added = ledger.add(job);
            remember(ledger, added.id());
            return new WholeJob(added, job.payload().input(), null);
        }

        @Override
        WholeJob stored(Ledger ledger, String id) {
            return WholeJob.read(ledger.tables(), id);
        }
    }

    static final class OfBatch extends Submit<BatchView> {
        private final NewBatch batch;

        OfBatch(NewBatch batch, @Nullable Idempotency idempotency) {
            super(idempotency);
            this.batch = batch;
        }

        @Override
        public Demand demand() {
            return Demand.of(batch);
        }

        @Override
        public BatchView enter(Ledger ledger) {
            List<Job> members = ledger.add(batch);
            String id = Objects.requireNonNull(members.get(0).batch());
            remember(ledger, id);
            return view(ledger, id, members);
        }

        @Override
        BatchView stored(Ledger ledger, String id) {
            return view(ledger, id, Batches.members(ledger, id, null));
        }

        private static BatchView view(Ledger ledger, String id, List<Job> members) {
            return BatchView.of(ledger.batch(id).orElseThrow())
                    .withJobs(members.stream().map(Job::id).toList());
        }
    }
}
