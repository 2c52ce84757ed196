package dev.sluice.sqs;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.engine.Engine;
import dev.sluice.engine.claim.Claimed;
import dev.sluice.engine.claim.Poll;
import dev.sluice.engine.command.Finish;
import dev.sluice.engine.command.SetLease;
import dev.sluice.engine.command.Survey;
import dev.sluice.job.Job;
import dev.sluice.job.QueueScope;
import dev.sluice.job.State;
import dev.sluice.queue.Commands;
import dev.sluice.queue.Reader;
import dev.sluice.queue.Replies;
import dev.sluice.queue.workers.Asking;
import dev.sluice.queue.workers.Workers;
import dev.sluice.store.JobFilter;
import dev.sluice.store.JobStore;
import dev.sluice.store.Tables;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;

/** A receive is a poll, and the visibility timeout is the lease of its claims. */
@Singleton
class Receiving {
    private static final int MOST = 10;
    private static final Duration REPEATABLE = Duration.ofMinutes(5);
    /** How many of the newest messages in flight are searched for those of a receive that is repeated. */
    private static final int SEARCHED = 1000;

    private final SqsQueues queues;
    private final Engine engine;
    private final Reader reader;
    private final Commands commands;
    private final Workers workers;
    private final boolean shared;

    Receiving(SqsQueues queues, Engine engine, Reader reader, Commands commands, Workers workers, JobStore store) {
        this.workers = workers;
        this.queues = queues;
        this.engine = engine;
        this.reader = reader;
        this.commands = commands;
        shared = store.replicas().isPresent();
    }

    Uni<ObjectNode> receive(Call call) {
        return queues.of(call).chain(queue -> {
            Fields fields = call.fields();
            Delivery delivery = Delivery.of(call, queue);
            int most = fields.number("MaxNumberOfMessages", 1, MOST, 1);
            String attempt = queue.isFifo() ? Sending.id(fields, "ReceiveRequestAttemptId") : null;
            Poll.Request request = new Poll.Request(
                    attempt == null ? worker(queue) : worker(queue) + " " + attempt,
                    List.of(Message.TYPE),
                    QueueScope.of(List.of(queue.name())),
                    most,
                    seconds(fields, "VisibilityTimeout", queue, Attribute.VISIBILITY),
                    seconds(fields, "WaitTimeSeconds", queue, Attribute.WAIT),
                    most);
            return (attempt == null ? poll(queue, request) : again(queue, request)).map(delivery::reply);
        });
    }

    private Uni<List<Claimed>> poll(SqsQueue queue, Poll.Request request) {
        Asking asking = Asking.of(request, false);
        Poll asked = asking.poll();
        Uni<List<Claimed>> poll = Replies.of(
                        () -> {
                            workers.saw(asked, worker(queue));
                            engine.submitAll(List.of(), asked);
                            return asked.answer();
                        },
                        this::handBack)
                .invoke(messages -> asking.refuseIfCutShort(messages, false));
        // A poll that does not wait must not miss a message whose news is still on its way from another replica.
        return shared && asked.request().patience().isZero()
                ? commands.run(new Survey()).chain(() -> poll)
                : poll;
    }

    /** The id of a receive is in the name of its claims' worker, so a repeat finds what is still in flight from it. */
    private Uni<List<Claimed>> again(SqsQueue queue, Poll.Request request) {
        return reader.read(tables -> held(tables, queue, request.worker())).chain(held -> {
            if (held.isEmpty()) {
                return poll(queue, request);
            }
            return Uni.join()
                    .all(held.stream()
                            .map(each -> commands.run(new SetLease(each.job().token(), request.lease())))
                            .toList())
                    .andFailFast()
                    .chain(set -> set.stream().allMatch(SetLease.Result.SET::equals)
                            ? Uni.createFrom().item(held)
                            : poll(queue, request));
        });
    }

    private static List<Claimed> held(Tables tables, SqsQueue queue, String worker) {
        JobFilter inFlight = new JobFilter(queue.name(), State.RUNNING, Message.TYPE, null, null);
        return tables.jobs()
                .scan(inFlight, Long.MAX_VALUE, SEARCHED)
                .filter(job -> worker.equals(job.lastAttempt().worker())
                        && job.lastAttempt().startedAt().plus(REPEATABLE).isAfter(tables.now()))
                .sorted(Comparator.comparingLong(Job::seq))
                .limit(MOST)
                .flatMap(job -> tables.payloads().get(job.seq()).stream()
                        .map(payload ->
                                new Claimed(job, payload, null, queue.row().options())))
                .toList();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The engine keeps it until it is written.
    private void handBack(List<Claimed> unheard) {
        unheard.forEach(claimed -> engine.insist(Finish.handBack(claimed.job(), "its receiver had hung up")));
    }

    /** Receivers have no names, so all those of a queue count as one worker. */
    private static String worker(SqsQueue queue) {
        return Message.TYPE + ":" + queue.name();
    }

    private static Duration seconds(Fields fields, String name, SqsQueue queue, Attribute usual) {
        return Duration.ofSeconds(fields.number(name, usual.least, usual.most, queue.number(usual)));
    }
}
