package gallery;

import dev.sluice.client.Handles;
import dev.sluice.client.Job;
import dev.sluice.client.NewJob;
import dev.sluice.client.Sluice;
import io.micrometer.tracing.Tracer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.slf4j.MDC;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.stereotype.Component;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.interceptor.TransactionAspectSupport;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.context.annotation.RequestScope;

@RestController
class Notes {
    record Payment(int amount) {}

    @Component
    @RequestScope
    static class Visit {
        private final String id = UUID.randomUUID().toString();

        String id() {
            return id;
        }
    }

    @Autowired
    Sluice sluice;

    @Autowired
    Visit visit;

    @Autowired
    JdbcTemplate database;

    @Autowired
    TransactionTemplate transactions;

    @Autowired
    Tracer tracer;

    @PostMapping("/notes")
    @Transactional
    String inTransaction(
            @RequestParam(defaultValue = "0") int number,
            @RequestParam(defaultValue = "0") int sleep,
            @RequestParam(defaultValue = "false") boolean rollBack,
            @RequestParam(defaultValue = "note") String type,
            @RequestParam(defaultValue = "default") String queue) {
        String id = sluice.enqueue(NewJob.of(Note.of(type, number, sleep)).queue(queue));
        database.update("INSERT INTO orders VALUES (?, ?)", number, id);
        if (rollBack) {
            TransactionAspectSupport.currentTransactionStatus().setRollbackOnly();
        }
        return id;
    }

    @PostMapping("/notes/async")
    CompletionStage<String> async() {
        return sluice.enqueueAsync(new Note(0, 0));
    }

    /** Gives the ids of a job before a savepoint, and of one that is rolled back to it. */
    @PostMapping("/notes/nested")
    List<String> nested() {
        var nested = new TransactionTemplate(transactions.getTransactionManager());
        nested.setPropagationBehavior(TransactionDefinition.PROPAGATION_NESTED);
        return transactions.execute(outer -> List.of(sluice.enqueue(new Note(1, 0)), nested.execute(inner -> {
            inner.setRollbackOnly();
            return sluice.enqueue(new Note(2, 0));
        })));
    }

    /** In a transaction of what seems another database, in which Sluice's has been read. */
    @PostMapping("/notes/elsewhere")
    String elsewhere() {
        var other = new DataSourceTransactionManager(new DelegatingDataSource(database.getDataSource()));
        return new TransactionTemplate(other).execute(status -> {
            database.queryForObject("SELECT 1", Integer.class);
            return sluice.enqueue(new Note(4, 0));
        });
    }

    @PostMapping("/notes/late")
    String afterCommit() {
        List<String> ids = new ArrayList<>();
        transactions.executeWithoutResult(status ->
                TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                    @Override
                    public void afterCommit() {
                        ids.add(sluice.enqueue(new Note(3, 0)));
                    }
                }));
        return ids.get(0);
    }

    @Handles(concurrency = 4)
    @Transactional
    Note.Seen note(Note note, Job<Note> job) throws InterruptedException {
        Thread.sleep(job.attempt() == 1 ? note.sleepMillis() : 0);
        return new Note.Seen(
                job.id(),
                job.attempt(),
                visit.id(),
                TransactionSynchronizationManager.isActualTransactionActive(),
                tracer.currentSpan().context().traceId(),
                MDC.get("jobId"));
    }

    @Handles
    CompletionStage<Payment> saga(Job<Note.Saga> job) {
        Payment payment =
                job.step("pay", Payment.class, () -> new Payment(job.input().number()));
        job.sleep("rest", Duration.ofMillis(200));
        return CompletableFuture.supplyAsync(() -> payment);
    }
}
