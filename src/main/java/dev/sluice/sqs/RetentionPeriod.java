package dev.sluice.sqs;

import dev.sluice.engine.command.ApplyLifetime;
import dev.sluice.job.State;
import dev.sluice.queue.Commands;
import dev.sluice.queue.Reader;
import dev.sluice.queue.Replies;
import dev.sluice.store.JobFilter;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** Brings a new retention period to the messages that are stored. It works in slices, so that other work goes on. */
@Singleton
class RetentionPeriod {
    private static final int SLICE = 500;

    private final Reader reader;
    private final Commands commands;

    RetentionPeriod(Reader reader, Commands commands) {
        this.reader = reader;
        this.commands = commands;
    }

    Uni<?> apply(String queue) {
        return Replies.toTheEnd(Multi.createFrom()
                .iterable(Message.STATES)
                .onItem()
                .transformToMultiAndConcatenate(state -> slices(queue, state))
                .collect()
                .last());
    }

    private Multi<List<Long>> slices(String queue, State state) {
        JobFilter filter = new JobFilter(queue, state, Message.TYPE, null, null);
        AtomicLong before = new AtomicLong(Long.MAX_VALUE);
        return reader.read(tables -> tables.jobs().newest(filter, before.get(), SLICE))
                .call(slice -> slice.isEmpty()
                        ? Uni.createFrom().voidItem()
                        : commands.run(new ApplyLifetime(queue, slice)).invoke(done -> before.set(slice.get(done - 1))))
                .repeat()
                .until(List::isEmpty);
    }
}
