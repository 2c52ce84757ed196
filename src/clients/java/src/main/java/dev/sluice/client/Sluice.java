package dev.sluice.client;

import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.concurrent.CompletionStage;

/**
 * An application's jobs: it enqueues inputs that have a {@link JobType}, and runs the methods that {@link Handles} marks.
 * It is the same over a server and over an engine in this process. Threads may share one.
 *
 * <p>A framework calls {@link #handle}, {@link #start} and {@link #close} itself.
 */
public interface Sluice extends AutoCloseable {
    /** The token is that in {@code SLUICE_TOKEN}, if any. */
    static Sluice connect(String url) {
        return connect(new Client(url));
    }

    /** With this client's URL, token and mapper. */
    static Sluice connect(Client client) {
        return new ClientSluice(client, ClientSluice.Options.DEFAULT);
    }

    /**
     * Stores a job, and gives its id. Inside a transaction that the framework manages, there is a job only if that commits.
     *
     * @throws SluiceException if the job is refused, as when its queue stays full
     */
    default String enqueue(Object input) {
        return enqueue(NewJob.of(input));
    }

    /** With any option: {@code NewJob.of(input).key("acme").delay(hour)}. */
    String enqueue(NewJob job);

    /** For an event loop. Only inside a transaction, whose thread blocks anyway, does it do its work at once. */
    default CompletionStage<String> enqueueAsync(Object input) {
        return enqueueAsync(NewJob.of(input));
    }

    CompletionStage<String> enqueueAsync(NewJob job);

    /** For batches, signals, reads and cancels. Its calls are part of no transaction. */
    Client client();

    /** Creates a queue or replaces its settings, which are those of the API: {@code Map.of("rate", 10, "order", "key")}. */
    void queue(String name, Map<String, ?> settings);

    /** Creates or replaces a schedule, in UTC. However many replicas declare it, each firing makes one job. */
    default void schedule(String name, String cron, Object input) {
        schedule(name, cron, ZoneOffset.UTC, input);
    }

    /** The job is an input or a {@link NewJob}. */
    void schedule(String name, String cron, ZoneId zone, Object job);

    /**
     * Takes an object's {@link Handles} methods, before the start.
     *
     * @throws IllegalArgumentException if one could not work, as when its type has a handler already
     */
    Sluice handle(Object handlers);

    /** Runs around each attempt. The first that is given is the outermost. */
    Sluice middleware(Middleware middleware);

    /** Begins to run jobs. If there are handlers, the JVM stays up until {@link #close}. */
    Sluice start();

    /** Lets running jobs go on for a while, hands back the rest, and ends its threads. */
    @Override
    void close();
}
