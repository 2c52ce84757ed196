package dev.sluice.sqs;

import dev.sluice.engine.command.EditQueue;
import dev.sluice.job.QueueProfile;
import dev.sluice.queue.Commands;
import dev.sluice.queue.Queues;
import dev.sluice.queue.Reader;
import dev.sluice.store.StoredQueue;
import dev.sluice.store.Tables;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Finds and changes the queues that requests name, within their token's reach. */
@Singleton
class SqsQueues {
    private final Reader reader;
    private final Commands commands;

    SqsQueues(Reader reader, Commands commands) {
        this.reader = reader;
        this.commands = commands;
    }

    static Optional<SqsQueue> find(Tables tables, Call call, String name) {
        call.scope().check(name);
        return Queues.find(tables, name).map(row -> {
            // Not even whether it is a FIFO queue is known.
            row.options().requireWhole();
            return new SqsQueue(row, tables.now());
        });
    }

    /** The queues whose dead letters go to this one. */
    static Stream<String> sourcesOf(Tables tables, String queue) {
        return tables.queues().all().values().stream()
                .filter(row -> Optional.ofNullable(row.options().profile())
                        .map(QueueProfile::deadLetter)
                        .filter(rule -> rule.queue().equals(queue))
                        .isPresent())
                .map(StoredQueue::name);
    }

    /** The queue of the request's {@code QueueUrl}. */
    Uni<SqsQueue> of(Call call) {
        return read(call, (tables, queue) -> queue);
    }

    <T> Uni<T> read(Call call, BiFunction<Tables, SqsQueue, T> query) {
        String name = call.queueName();
        return reader.<Uni<T>>read(tables -> {
                    SqsQueue queue = find(tables, call, name).orElseThrow(SqsError::noQueue);
                    return queue.lacksOrder()
                            ? edit(queue, UnaryOperator.identity()).chain(() -> read(call, query))
                            : Uni.createFrom().item(query.apply(tables, queue));
                })
                .chain(answer -> answer);
    }

    /** The change gets the profile as it is at the commit, and may throw nothing but a {@link Refusal}. */
    Uni<QueueProfile> edit(SqsQueue queue, UnaryOperator<QueueProfile> change) {
        return commands.run(new EditQueue(
                        queue.name(), false, old -> old.with(change.apply(queue.profileOf(old.options())))))
                .map(settings -> queue.profileOf(settings.options()));
    }
}
