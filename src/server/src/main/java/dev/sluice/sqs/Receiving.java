package dev.sluice.sqs;

import static dev.sluice.quarkus.Calls.ask;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Core;
import dev.sluice.engine.claim.Claimed;
import dev.sluice.job.Job;
import dev.sluice.job.QueueScope;
import dev.sluice.job.State;
import dev.sluice.message.SetLease;
import dev.sluice.store.JobFilter;
import dev.sluice.store.Tables;
import dev.sluice.worker.Poll;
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
    private final Core core;

    Receiving(SqsQueues queues, Core core) {
        this.queues = queues;
        this.core = core;
    }

    Uni<ObjectNode> receive(Call call) {
        return queues.of(call).chain(queue -> {
            Fields fields = call.fields();
            ReceiveReply delivery = ReceiveReply.of(call, queue);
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
        return ask(caller -> core.claims.receive(caller, request, worker(queue)));
    }

    /** The id of a receive is in the name of its claims' worker, so a repeat finds what is still in flight from it. */
    private Uni<List<Claimed>> again(SqsQueue queue, Poll.Request request) {
        return queues.read(tables -> held(tables, queue, request.worker())).chain(held -> {
            if (held.isEmpty()) {
                return poll(queue, request);
            }
            return Uni.join()
                    .all(held.stream()
                            .map(each -> queues.run(new SetLease(each.job().claim(), request.lease())))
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
                                new Claimed(job, payload, null, queue.row().options(), false)))
                .toList();
    }

    /** Receivers have no names, so all those of a queue count as one worker. */
    private static String worker(SqsQueue queue) {
        return Message.TYPE + ":" + queue.name();
    }

    private static Duration seconds(Fields fields, String name, SqsQueue queue, Attribute usual) {
        return Duration.ofSeconds(fields.number(name, usual.least, usual.most, queue.number(usual)));
    }
}
