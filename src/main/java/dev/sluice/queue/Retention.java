package dev.sluice.queue;

import dev.sluice.job.Refusal;
import dev.sluice.queue.ledger.History;
import dev.sluice.queue.ledger.Ledger;
import dev.sluice.queue.ledger.Writer;
import dev.sluice.settings.Settings;
import io.quarkus.scheduler.Scheduled;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;

/** Forgets the jobs that are past their retention, a few at a time so that submits slip in between. */
@Singleton
class Retention {
    private static final int AT_ONCE = 500;

    private final Writer writer;
    private final Settings.Retention retention;

    Retention(Writer writer, Settings settings) {
        this.writer = writer;
        retention = settings.retention();
    }

    @Scheduled(every = "1s", concurrentExecution = Scheduled.ConcurrentExecution.SKIP)
    Uni<Void> sweep() {
        return writer.change(this::forgetSome)
                .repeat()
                .whilst(forgotten -> forgotten >= AT_ONCE)
                .onItem()
                .ignoreAsUni()
                .onFailure(Refusal.class)
                .recoverWithNull();
    }

    private int forgetSome(Ledger ledger) {
        return History.forget(
                ledger, ledger.now().minus(retention.succeeded()), ledger.now().minus(retention.failed()), AT_ONCE);
    }
}
