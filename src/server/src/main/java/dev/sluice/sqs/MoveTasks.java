package dev.sluice.sqs;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Core;
import dev.sluice.job.Redrive;
import dev.sluice.job.Redrive.Status;
import dev.sluice.job.Refusal;
import dev.sluice.service.Chore;
import dev.sluice.settings.ServerSettings;
import dev.sluice.store.Tables;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** A message move task is a {@link Redrive} of its source queue. */
@Singleton
class MoveTasks implements Chore {
    private static final String SOURCE = "SourceArn";
    private static final String DESTINATION = "DestinationArn";
    private static final String RATE = "MaxNumberOfMessagesPerSecond";
    private static final String MOVED = "ApproximateNumberOfMessagesMoved";
    private static final String HANDLE = "TaskHandle";
    private static final int HIGHEST_RATE = 500;
    private static final int MOST_LISTED = 10;

    private record Start(SqsQueue source, Redrive redrive) {}

    private final SqsQueues queues;
    private final Core core;
    private final boolean on;

    MoveTasks(SqsQueues queues, Core core, ServerSettings settings) {
        this.queues = queues;
        this.core = core;
        on = settings.sqs().account().isPresent();
    }

    Uni<ObjectNode> start(Call call) {
        return queues.read(tables -> plan(tables, call))
                .chain(start -> queues.edit(start.source(), profile -> {
                            if (profile.runningRedrive().isPresent()) {
                                throw Refusal.wrongState(
                                        "There is already a task running. Only one active task is allowed for"
                                                + " a source queue arn at a given time.");
                            }
                            return profile.with(start.redrive());
                        })
                        .map(stored -> {
                            core.messages.redrive(start.source().name());
                            return Fields.object().put(HANDLE, handle(start.source(), start.redrive()));
                        }));
    }

    Uni<ObjectNode> list(Call call) {
        int most = call.fields().number("MaxResults", 1, MOST_LISTED, 1);
        return queues.read(tables -> queue(tables, call, SOURCE)).map(source -> {
            ObjectNode reply = Fields.object();
            ArrayNode results = reply.putArray("Results");
            source.profile().redrives().stream().limit(most).forEach(task -> results.add(json(call, source, task)));
            return reply;
        });
    }

    Uni<ObjectNode> cancel(Call call) {
        String[] handle = call.fields().required(HANDLE).split(":", 2);
        Supplier<Refusal> unknown = () -> Refusal.notFound("Task does not exist.");
        return queues.read(tables -> Optional.of(handle)
                        .filter(parts -> parts.length == 2)
                        .flatMap(parts -> SqsQueues.find(tables, call, parts[1]))
                        .orElseThrow(unknown))
                .chain(source -> queues.edit(
                        source,
                        profile -> profile.with(profile.runningRedrive()
                                .filter(task -> task.id().equals(handle[0]))
                                .orElseThrow(unknown)
                                .after(0, Status.CANCELLED))))
                .map(profile ->
                        Fields.object().put(MOVED, profile.redrives().get(0).moved()));
    }

    private static Start plan(Tables tables, Call call) {
        int rate = call.fields().number(RATE, 1, HIGHEST_RATE, 0);
        SqsQueue source = queue(tables, call, SOURCE);
        if (SqsQueues.sourcesOf(tables, source.name()).findAny().isEmpty()) {
            throw SqsError.invalid("Source queue must be configured as a Dead Letter Queue.");
        }
        boolean toOrigins =
                requireNonNullElse(call.fields().text(DESTINATION), "").isEmpty();
        SqsQueue destination = toOrigins ? null : queue(tables, call, DESTINATION);
        if (destination != null
                && (destination.isFifo() != source.isFifo()
                        || destination.name().equals(source.name()))) {
            throw SqsError.invalid("The destination must be another queue, of the same type as the source.");
        }
        return new Start(
                source,
                new Redrive(
                        UUID.randomUUID().toString(),
                        destination == null ? null : destination.name(),
                        call.scope().names(),
                        rate == 0 ? null : rate,
                        tables.now(),
                        Message.counts(tables, source.name()).queued(),
                        0,
                        Status.RUNNING));
    }

    private static SqsQueue queue(Tables tables, Call call, String parameter) {
        String arn = call.fields().required(parameter);
        if (!Call.isArn(arn)) {
            throw SqsError.invalid("You must use this format to specify the " + parameter
                    + ": arn:<partition>:sqs:<region>:<account-id>:<queue-name>");
        }
        return call.queueOf(arn)
                .flatMap(name -> SqsQueues.find(tables, call, name))
                .orElseThrow(() -> Code.RESOURCE_NOT_FOUND.error(
                        "The resource that you specified for the " + parameter + " parameter doesn't exist."));
    }

    private static String handle(SqsQueue source, Redrive task) {
        return task.id() + ":" + source.name();
    }

    private static ObjectNode json(Call call, SqsQueue source, Redrive task) {
        String failure =
                switch (task.status()) {
                    case NO_ORIGIN -> "CouldNotDetermineMessageSource";
                    case NO_DESTINATION -> Code.QUEUE_DOES_NOT_EXIST.queryCode;
                    case RUNNING, COMPLETED, CANCELLED -> null;
                };
        ObjectNode json = Fields.object()
                .put(HANDLE, task.runs() ? handle(source, task) : null)
                .put("Status", failure == null ? task.status().name() : "FAILED")
                .put(SOURCE, call.arn(source.name()))
                .put(DESTINATION, task.to() == null ? null : call.arn(task.to()))
                .put(RATE, task.rate())
                .put(MOVED, task.moved())
                .put("ApproximateNumberOfMessagesToMove", task.total())
                .put("FailureReason", failure)
                .put("StartedTimestamp", task.startedAt().toEpochMilli());
        json.properties().removeIf(field -> field.getValue().isNull());
        return json;
    }

    @Override
    public int secondsBetween() {
        return 5;
    }

    /** Takes up the tasks whose replica has stopped. */
    @Override
    public CompletableFuture<?> round(Runnable stepped) {
        return on ? core.messages.redriveAll() : CompletableFuture.completedFuture(null);
    }
}
