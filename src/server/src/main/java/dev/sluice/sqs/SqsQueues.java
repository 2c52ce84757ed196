package dev.sluice.sqs;

import static dev.sluice.quarkus.Calls.ask;

import dev.sluice.core.Core;
import dev.sluice.engine.command.Command;
import dev.sluice.engine.command.EditQueue;
import dev.sluice.job.MessageProfile;
import dev.sluice.service.Queues;
import dev.sluice.settings.ServerSettings;
import dev.sluice.store.StoredQueue;
import dev.sluice.store.Tables;
import io.quarkus.runtime.StartupEvent;
import io.smallrye.mutiny.Uni;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import jakarta.interceptor.Interceptor;
import java.time.Instant;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Finds and changes the queues that requests name, within their token's reach. */
@Singleton
class SqsQueues {
    private final Core core;

    SqsQueues(Core core) {
        this.core = core;
    }

    /** Before the first change of a queue, which may be that of {@code sluice.config}. */
    void keepOrderByName(
            @Observes @Priority(Interceptor.Priority.LIBRARY_AFTER) StartupEvent boot, ServerSettings settings) {
        if (settings.sqs().account().isPresent()) {
            core.queues.deriveProfiles((name, kept) -> SqsQueue.byName(name, kept, Instant.now()));
        }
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
                        .map(MessageProfile::deadLetter)
                        .filter(rule -> rule.queue().equals(queue))
                        .isPresent())
                .map(StoredQueue::name);
    }

    <T> Uni<T> run(Command<T> command) {
        return ask(caller -> core.engine.run(caller, command));
    }

    <T> Uni<T> read(Function<Tables, T> query) {
        return ask(caller -> core.reader.read(caller, query));
    }

    /** The queue of the request's {@code QueueUrl}. */
    Uni<SqsQueue> of(Call call) {
        return read(call, (tables, queue) -> queue);
    }

    <T> Uni<T> read(Call call, BiFunction<Tables, SqsQueue, T> query) {
        String name = call.queueName();
        return this.<Uni<T>>read(tables -> {
                    SqsQueue queue = find(tables, call, name).orElseThrow(SqsError::noQueue);
                    return queue.lacksOrder()
                            ? edit(queue, UnaryOperator.identity()).chain(() -> read(call, query))
                            : Uni.createFrom().item(query.apply(tables, queue));
                })
                .chain(answer -> answer);
    }

    /** The change gets the profile as it is at the commit, and may throw nothing but a {@link Refusal}. */
    Uni<MessageProfile> edit(SqsQueue queue, UnaryOperator<MessageProfile> change) {
        return run(new EditQueue(queue.name(), false, old -> old.with(change.apply(queue.profileOf(old.options())))))
                .map(settings -> queue.profileOf(settings.options()));
    }
}
