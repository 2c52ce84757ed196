package dev.sluice.queue.ledger;

import dev.sluice.job.JobContext;
import dev.sluice.job.JobHandler;
import dev.sluice.job.Lane;
import dev.sluice.job.QueueLimits;
import dev.sluice.job.QueueLimits.WhenFull;
import dev.sluice.queue.request.JobType;
import dev.sluice.queue.request.JobTypes;
import dev.sluice.queue.request.Submissions;
import io.smallrye.mutiny.Uni;
import java.time.Duration;
import java.util.SplittableRandom;

/** The ledger's rules for tests in which no job is run. */
public final class SeededRules {
    public static final String CALLBACK_TYPE = "http";
    public static final String CALLBACK_KEY = "callbacks";

    private SeededRules() {}

    public static LedgerRules create() {
        var roomy = new QueueLimits(1_000_000, WhenFull.REJECT, Duration.ZERO, 1000, 1, null, null);
        var types = new JobTypes(new JobType<>(new CallbackType(), Object.class));
        return new LedgerRules(roomy, new Submissions(types), new SplittableRandom(1));
    }

    private static final class CallbackType implements JobHandler<Object, Object> {
        @Override
        public String type() {
            return CALLBACK_TYPE;
        }

        @Override
        public Lane lane() {
            return Lane.WAITING;
        }

        @Override
        public String key(Object input) {
            return CALLBACK_KEY;
        }

        @Override
        public Uni<Object> run(Object input, JobContext job) {
            throw new AssertionError("these tests have no consumer");
        }
    }
}
