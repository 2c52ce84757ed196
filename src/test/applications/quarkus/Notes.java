package gallery;

import dev.sluice.client.Handles;
import dev.sluice.client.Job;
import dev.sluice.client.NewJob;
import dev.sluice.client.Sluice;
import dev.sluice.job.Lane;
import dev.sluice.queue.WorkQueue;
import io.agroal.api.AgroalDataSource;
import io.opentelemetry.api.trace.Span;
import io.quarkus.arc.InjectableInstance;
import io.quarkus.narayana.jta.QuarkusTransaction;
import io.quarkus.runtime.StartupEvent;
import io.smallrye.mutiny.Uni;
import jakarta.enterprise.context.RequestScoped;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Inject;
import jakarta.transaction.Transactional;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.CompletionStage;
import org.jboss.resteasy.reactive.RestQuery;
import org.slf4j.MDC;

@Path("/notes")
public class Notes {
    record Payment(int amount) {}

    @RequestScoped
    public static class Visit {
        private final String id = UUID.randomUUID().toString();

        String id() {
            return id;
        }
    }

    @Inject
    Sluice sluice;

    @Inject
    WorkQueue lambdas;

    @Inject
    Visit visit;

    @Inject
    InjectableInstance<AgroalDataSource> database;

    @POST
    @Transactional
    public String inTransaction(
            @RestQuery int number,
            @RestQuery int sleep,
            @RestQuery boolean rollBack,
            @RestQuery @DefaultValue("note") String type,
            @RestQuery @DefaultValue("default") String queue)
            throws SQLException {
        String id = sluice.enqueue(NewJob.of(Note.of(type, number, sleep)).queue(queue));
        order(number, id);
        if (rollBack) {
            QuarkusTransaction.setRollbackOnly();
        }
        return id;
    }

    /** The first use of Sluice, in a transaction that must leave nothing. */
    @Transactional
    void seed(@Observes StartupEvent boot) throws SQLException {
        order(1, "seed");
        sluice.enqueue(new Note(1, 0));
        QuarkusTransaction.setRollbackOnly();
    }

    @POST
    @Path("async")
    public CompletionStage<String> async() {
        return sluice.enqueueAsync(new Note(0, 0));
    }

    @POST
    @Path("lambda")
    public Uni<String> lambda() {
        return lambdas.enqueue(
                        Lane.DEDICATED,
                        job -> Uni.createFrom().item(Thread.currentThread().getName()))
                .join();
    }

    @Handles(concurrency = 4)
    @Transactional
    Note.Seen note(Note note, Job<Note> job) throws InterruptedException {
        Thread.sleep(job.attempt() == 1 ? note.sleepMillis() : 0);
        return new Note.Seen(
                job.id(),
                job.attempt(),
                visit.id(),
                QuarkusTransaction.isActive(),
                Span.current().getSpanContext().getTraceId(),
                MDC.get("jobId"));
    }

    @Handles
    Uni<Payment> saga(Job<Note.Saga> job) {
        Payment payment =
                job.step("pay", Payment.class, () -> new Payment(job.input().number()));
        job.sleep("rest", Duration.ofMillis(200));
        return Uni.createFrom().item(payment).onItem().delayIt().by(Duration.ofMillis(10));
    }

    private void order(int number, String job) throws SQLException {
        for (AgroalDataSource source : database.listActive()) {
            try (Connection connection = source.getConnection();
                    Statement statement = connection.createStatement()) {
                statement.execute("INSERT INTO orders VALUES (" + number + ", '" + job + "')");
            }
        }
    }
}
