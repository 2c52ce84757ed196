package dev.sluice.engine.state;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.job.Batch;
import dev.sluice.job.Claim;
import dev.sluice.job.Ids;
import dev.sluice.job.Job;
import dev.sluice.job.Limits;
import dev.sluice.job.Names;
import dev.sluice.job.QueueScope;
import dev.sluice.store.AttemptTable;
import dev.sluice.store.StoredKey;
import dev.sluice.store.StoredQueue;
import dev.sluice.store.Tables;
import dev.sluice.store.TooMuch;
import dev.sluice.store.Transaction;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/**
 * One transaction, as a command sees it. A command first says what it expects to read, with {@code prefetch}, so that the whole
 * group's rows come in a fixed number of round trips; then it reads, decides in memory, and makes its {@link Moves}.
 */
public final class Commit {
    private static final long HEAVIEST = 16L * Limits.MIB;

    public final Environment environment;
    public final AllRows rows;
    public final Effects effects = new Effects();
    public final Moves moves = new Moves(this);
    public final Intake intake = new Intake(this);
    public final Room room = new Room(this);
    public final StepEntries steps = new StepEntries(this);
    public final Mailboxes signals = new Mailboxes(this);
    public final Suspensions suspensions = new Suspensions(this);
    public final JobLogs logs = new JobLogs(this);
    final Minutes minutes = new Minutes(this);

    private final Transaction transaction;
    private final int atOnce;
    private final Map<String, QueueState> queues = new LinkedHashMap<>();

    /** What has been added since the last flush, for a store that is bounded in bytes. */
    private long unwrittenBytes;

    private long weight;
    private int weighed;

    /** @param atOnce see {@link #atOnce} */
    public Commit(Transaction transaction, Environment environment, int atOnce) {
        this.atOnce = atOnce;
        this.transaction = transaction;
        this.environment = environment;
        rows = new AllRows(transaction);
        if (!isDivisible()) {
            transaction.raiseReadBound();
        }
    }

    /** How many jobs to work on, of so many that could be. It is fewer after a commit has met {@link TooMuch}. */
    public int atOnce(int usual) {
        return Math.min(usual, atOnce);
    }

    boolean isDivisible() {
        return atOnce > 1;
    }

    public Instant now() {
        return transaction.now();
    }

    /** The store without this commit's changes. What a query finds there is to be {@linkplain #adopt adopted}. */
    public Tables stored() {
        return transaction;
    }

    /** The store with this commit's changes written out, so that a query sees them. Counts and keys follow only at the end. */
    public Tables flushed() {
        rows.flush();
        unwrittenBytes = 0;
        return transaction;
    }

    /** Begins the commit again unless it holds all these names. */
    public void lock(Collection<String> names) {
        for (String name : names) {
            if (!transaction.holds(name)) {
                throw new MoreLocks(names);
            }
        }
    }

    public void prefetchQueue(String name) {
        // Not every store can look for text that is no name.
        if (!queues.containsKey(name) && Names.isName(name)) {
            rows.queues.prefetch(name);
            rows.counts.prefetch(name);
        }
    }

    public void prefetchKey(StoredKey.Id key) {
        if (queues.containsKey(key.queue()) || Names.isName(key.queue())) {
            rows.keys.prefetch(key);
        }
    }

    public void prefetchJob(String id) {
        prefetchJob(Ids.seq(id));
    }

    public void prefetchJob(long seq) {
        rows.jobs.prefetch(seq, this::prefetchMove);
    }

    /** As {@link #prefetchJob}, for one that may become final, or stop being so. */
    public void prefetchEnding(String id) {
        prefetchEnding(Ids.seq(id));
    }

    public void prefetchEnding(long seq) {
        rows.jobs.prefetch(seq, this::prefetchEnd);
    }

    /** Expects all that a change of this job's state touches. */
    public void prefetchMove(Job job) {
        prefetchQueue(job.spec().queue());
        rows.keys.prefetch(StoredKey.Id.of(job.spec()));
        if (job.batch() != null) {
            rows.batches.prefetch(Ids.seq(job.batch()));
        }
    }

    public void prefetchEnd(Job job) {
        prefetchMove(job);
        job.spec().options().next().forEach(step -> rows.jobs.prefetch(step, this::prefetchMove));
        job.parents().joiners().forEach(this::prefetchJob);
        moves.names.prefetch(job.spec(), job.state().isFinal());
        if (job.spec().callback() != null) {
            rows.expectSeqs(1);
        }
    }

    /** It need not exist: final jobs outlive their queue. */
    public QueueState queue(String name) {
        QueueState queue = queues.get(name);
        if (queue == null) {
            lock(List.of(name));
            prefetchQueue(name);
            queue = Names.isName(name)
                    ? new QueueState(
                            this, name, rows.queues.get(name), requireNonNullElse(rows.counts.get(name), Map.of()))
                    : new QueueState(this, name, null, Map.of());
            queues.put(name, queue);
        }
        return queue;
    }

    /** Without holding it, so the answer may not last. */
    public boolean hasQueue(String name) {
        return StoredQueue.orDefault(name, rows.queues.get(name)) != null;
    }

    /** The queues that this commit has touched so far. */
    public List<QueueState> queues() {
        return List.copyOf(queues.values());
    }

    public Optional<Job> job(String id) {
        return job(Ids.seq(id)).filter(job -> job.id().equals(id));
    }

    /** The job that a request names. */
    public Job job(String id, QueueScope scope) {
        Job job = job(id).orElseThrow(() -> Unknown.job(id));
        scope.check(job.spec().queue());
        return job;
    }

    /** The job, if it is still running under this claim. */
    public Optional<Job> held(Claim claim) {
        return job(claim.job()).filter(job -> job.isHeld(claim));
    }

    /** Whether the job, running or not, has been claimed so. */
    public boolean wasClaimedAs(Job job, Claim claim) {
        return AttemptTable.claimedAs(claim, job, rows.attempts::get).isPresent();
    }

    public Optional<Batch> batch(String id) {
        return batch(Ids.seq(id)).filter(found -> found.id().equals(id) && !found.isBeingRemoved());
    }

    Optional<Batch> batch(long seq) {
        Optional<Batch> batch = Optional.ofNullable(rows.batches.get(seq));
        batch.ifPresent(found -> lock(found.queues()));
        return batch;
    }

    /** The jobs that a query found, as this commit has them. */
    public List<Job> adopt(List<Job> found) {
        lock(found.stream().map(job -> job.spec().queue()).collect(Collectors.toSet()));
        List<Job> current = new ArrayList<>(found.size());
        for (Job stored : found) {
            Job job = rows.jobs.adopt(stored.seq(), stored);
            if (job != null) {
                current.add(job);
            }
        }
        return current;
    }

    /** Has these keys judged anew at the end of the commit. */
    public void revisit(List<StoredKey> keys) {
        lock(keys.stream().map(key -> key.id().queue()).collect(Collectors.toSet()));
        keys.forEach(key -> prefetchQueue(key.id().queue()));
        for (StoredKey key : keys) {
            rows.keys.adopt(key.id(), key);
            queue(key.id().queue()).key(key.id().key());
        }
    }

    public long nextSeq() {
        return rows.nextSeq();
    }

    /** Writes out all that is left. Nothing may change after it. */
    public void close() {
        History.makeRoom(this, 0);
        Heads.findInOrder(this, 1);
        queues.values().forEach(QueueState::close);
        minutes.close();
        effects.close(flushed(), rows.changes() > 0);
    }

    public Optional<Job> job(long seq) {
        Job job = rows.jobs.get(seq);
        if (job != null && !transaction.holds(job.spec().queue())) {
            throw new MoreLocks(List.of(job.spec().queue()));
        }
        return Optional.ofNullable(job);
    }

    /** A place at the back of the lines. It follows the store's clock, so that replicas agree without asking each other. */
    long nextTurn() {
        return environment
                .lastTurn()
                .accumulateAndGet(
                        now().toEpochMilli() * 1000,
                        (last, clock) -> last < clock || isAhead(last, clock) ? clock : last + 1);
    }

    /** Whether a turn was drawn before the clock went back. */
    boolean isAhead(long turn) {
        return isAhead(turn, now().toEpochMilli() * 1000);
    }

    private static boolean isAhead(long turn, long clock) {
        return turn - clock > TimeUnit.SECONDS.toMicros(10);
    }

    void grew(long bytes) {
        unwrittenBytes += bytes;
    }

    /** Counts what a command reads, writes or deletes though it did not bring it. A commit that has too much begins again, smaller. */
    void weigh(long bytes) {
        weight += bytes;
        if (weight > HEAVIEST && isDivisible()) {
            throw new TooMuch(weighed);
        }
        weighed++;
    }

    long spareBytes() {
        return transaction.spareBytes() - unwrittenBytes;
    }
}
