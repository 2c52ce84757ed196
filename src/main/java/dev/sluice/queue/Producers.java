package dev.sluice.queue;

import dev.sluice.job.Refusal;
import dev.sluice.queue.ledger.Demand;
import dev.sluice.queue.ledger.Ledger;
import dev.sluice.queue.ledger.Observers;
import dev.sluice.queue.ledger.Reply;
import dev.sluice.queue.ledger.Room.Shortage;
import dev.sluice.queue.ledger.Write;
import dev.sluice.queue.ledger.Writer;
import dev.sluice.settings.Settings;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Lets producers in, first come first served. One that finds no room stays with the writer, holding no thread, and looks
 * again in each transaction until it fits, its time is up, or its caller has gone.
 */
@Singleton
class Producers {
    private final Writer writer;
    private final Observers observers;
    private final int maxCount;
    private final long maxBytes;
    private volatile boolean closed;

    // The producers that wait; touched by the writer alone.
    private int waitingCount;
    private long waitingBytes;

    Producers(Writer writer, Observers observers, Settings settings) {
        this.writer = writer;
        this.observers = observers;
        maxCount = settings.producers().maxCount();
        maxBytes = settings.producers().maxBytes().asLongValue();
    }

    <T> Uni<T> admit(Entry<T> entry) {
        return Uni.createFrom().emitter(emitter -> {
            if (closed) {
                throw Refusal.draining();
            }
            Producer<T> producer = new Producer<>(entry, new Reply<>(emitter));
            emitter.onTermination(producer::withdraw);
            writer.offer(producer);
        });
    }

    /** Turns away those that wait, and all that come. */
    void close() {
        closed = true;
        writer.wake();
    }

    boolean isClosed() {
        return closed;
    }

    private final class Producer<T> implements Write {
        private final Entry<T> entry;
        private final Demand demand;
        private final Reply<T> reply;
        private volatile boolean withdrawn;
        /** Whether it is counted among those that wait. */
        private volatile boolean waiting;

        // Touched by the writer alone.
        private @Nullable Instant arrived;
        private boolean answered;
        private @Nullable String refusedBy;

        Producer(Entry<T> entry, Reply<T> reply) {
            this.entry = entry;
            this.reply = reply;
            demand = entry.demand();
        }

        /** The caller has gone, or has its answer. */
        void withdraw() {
            withdrawn = true;
            if (waiting) {
                writer.wake();
            }
        }

        @Override
        public Phase phase() {
            return Phase.ADMIT;
        }

        @Override
        public void apply(Ledger ledger) {
            refusedBy = null;
            try {
                Optional<T> answer = withdrawn ? Optional.empty() : tryToEnter(ledger);
                answer.ifPresent(reply::hold);
                answered = answer.isPresent();
            } catch (Refusal refusal) {
                reply.holdFailure(refusal);
                answered = true;
            }
        }

        @Override
        public boolean committed() {
            if (!answered && !withdrawn) {
                return true;
            }
            stopWaiting();
            String queue = refusedBy;
            if (queue != null) {
                observers.tell(observer -> observer.refused(queue, Refusal.Reason.FULL));
            }
            if (answered) {
                reply.send();
            } else {
                // It may have held a place that the next can use.
                writer.wake();
            }
            return false;
        }

        @Override
        public boolean failed(Throwable failure) {
            stopWaiting();
            reply.holdFailure(failure).send();
            return false;
        }

        private Optional<T> tryToEnter(Ledger ledger) {
            if (closed) {
                throw Refusal.draining();
            }
            // Behind an earlier producer nothing can have changed, and a long line must not cost a query each.
            Shortage shortage = waiting ? ledger.room().heldAgainst(demand) : null;
            if (shortage == null || !ledger.now().isBefore(deadline(ledger, shortage))) {
                Optional<T> answer = entry.withoutRoom(ledger);
                if (answer.isPresent()) {
                    return answer;
                }
                shortage = ledger.room().shortage(demand);
                if (shortage == null) {
                    return Optional.of(entry.enter(ledger));
                }
            }
            waitFor(ledger, shortage);
            return Optional.empty();
        }

        private void waitFor(Ledger ledger, Shortage shortage) {
            Instant deadline = deadline(ledger, shortage);
            boolean inTime = ledger.now().isBefore(deadline);
            if (!inTime || !startWaiting()) {
                refusedBy = shortage.queue();
                throw Refusal.full(shortage.message() + (inTime ? ". Too many submits wait for room already" : ""));
            }
            ledger.room().hold(shortage);
            ledger.wakeAt(deadline);
        }

        private Instant deadline(Ledger ledger, Shortage shortage) {
            if (arrived == null) {
                arrived = ledger.now();
            }
            return arrived.plus(shortage.patience());
        }

        private boolean startWaiting() {
            if (!waiting && waitingCount < maxCount && waitingBytes + demand.bytes() <= maxBytes) {
                waitingCount++;
                waitingBytes += demand.bytes();
                waiting = true;
            }
            return waiting;
        }

        private void stopWaiting() {
            if (waiting) {
                waitingCount--;
                waitingBytes -= demand.bytes();
                waiting = false;
            }
        }
    }
}
