package dev.sluice.engine.state;

import static java.util.Objects.requireNonNull;

import dev.sluice.engine.rule.Gate;
import dev.sluice.engine.rule.KeyRules;
import dev.sluice.job.Counts;
import dev.sluice.job.Job;
import dev.sluice.job.MessageJobs;
import dev.sluice.job.State;
import dev.sluice.store.Backlog;
import dev.sluice.store.Backlog.Position;
import dev.sluice.store.StoredKey;
import dev.sluice.store.StoredKey.Control;
import dev.sluice.store.Tables;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** One key in one commit. At the end it works out which of its lines are ready, and when time will change that. */
public final class KeyState {
    private static final Logger LOG = Logger.getLogger(KeyState.class);

    private final Commit commit;
    private final QueueState queue;
    private final StoredKey.Id id;
    private final List<Line> lines = new ArrayList<>(1);

    /** The jobs that this commit has made wait or run, which a query does not see. */
    private final Map<Long, Job> arrivals = new LinkedHashMap<>();

    private @Nullable StoredKey stored;
    private Counts counts;
    private Control control;
    private boolean recounted;
    /** See {@link StoredKey#floor}. */
    private long floor;

    /** The jobs that this commit has moved on, which a query may still find where they were. */
    private Counts departures = Counts.NONE;

    /** Under an order: its first waiting jobs that none which runs holds back, once they have been looked up. */
    private @Nullable List<Job> inOrder;

    KeyState(Commit commit, QueueState queue, StoredKey.Id id, @Nullable StoredKey stored) {
        this.commit = commit;
        this.queue = queue;
        this.id = id;
        this.stored = stored;
        StoredKey row = stored != null ? stored : StoredKey.idle(id);
        control = row.control();
        counts = take(row.addsUp() ? row : recount(commit.stored(), row));
    }

    public StoredKey.Id id() {
        return id;
    }

    public Counts counts() {
        return counts;
    }

    public KeyRules rules() {
        return new KeyRules(queue.settings(), id.key(), control);
    }

    /** In a FIFO queue it leaves the order to {@link #inOrder}. */
    public Gate gate() {
        return queue.settings().options().isFifo()
                ? rules().gateOfReturns(counts.running(), commit.now())
                : rules().gate(counts.running(), commit.now());
    }

    public void control(Control changed) {
        if (!changed.limits().equals(control.limits())) {
            commit.effects.freed.add(id);
        }
        if (!changed.equals(control)) {
            control = changed;
            commit.rows.countChange();
            commit.effects.changedQueues.add(id.queue());
        }
    }

    public List<Line> lines() {
        return lines;
    }

    /** The lines from which a job could start. Under an order that is only the first job's, and only if it is queued. */
    public List<Line> readyLines() {
        if (lines.isEmpty() || !gate().isOpen()) {
            return List.of();
        }
        if (!rules().isOrdered()) {
            return List.copyOf(lines);
        }
        List<Job> first = inOrder();
        return first.isEmpty() || first.get(0).state() != State.QUEUED ? List.of() : List.of(lineOf(first.get(0)));
    }

    /** The index of ready lines has this entry for it. If its row has not, the row is damaged. */
    public void foundReady(Backlog.ReadyLine entry) {
        StoredKey row = stored != null ? stored : StoredKey.idle(id);
        if (!recounted && !row.readyLines().contains(entry)) {
            counts = take(recount(commit.flushed(), row));
            inOrder = null;
        }
    }

    /** How many entries the store has for it among a type's ready lines. */
    public long storedReadyLines(String type) {
        return stored == null
                ? 0
                : stored.lines().stream()
                        .filter(line -> line.ready() && line.type().equals(type))
                        .count();
    }

    public List<Job> inOrder() {
        return requireNonNull(inOrder);
    }

    boolean lacksOrder() {
        return inOrder == null && !lines.isEmpty() && rules().isOrdered() && gate().isOpen();
    }

    /** @param first the oldest of those that wait or run */
    void foundInOrder(List<Job> first) {
        if (!first.isEmpty()) {
            floor = first.get(0).seq();
        }
        inOrder = counts.running() == 0
                ? first
                : first.stream()
                        .takeWhile(job -> job.state() != State.RUNNING && MessageJobs.wasReceived(job))
                        .toList();
    }

    long floor() {
        return floor;
    }

    Collection<Job> arrivals() {
        return arrivals.values();
    }

    boolean hasArrived(Job job) {
        return arrivals.containsKey(job.seq());
    }

    long departures(State state) {
        return departures.of(state);
    }

    /** Adds an unfinished job to its counts; or with -1 takes it out. */
    void count(Job job, int delta) {
        State state = job.state();
        counts = counts.plus(state, delta);
        inOrder = null;
        if (state == State.QUEUED) {
            Line line = lineOf(job);
            resize(line, line.queued + delta);
            if (delta > 0 && Position.of(job).compareTo(line.floor) < 0) {
                line.floor = Position.of(job);
            }
        }
        if (state != State.BLOCKED) {
            if (delta > 0) {
                arrivals.put(job.seq(), job);
                floor = Math.min(floor, job.seq());
            } else {
                // One that had arrived counts too, since a flush may have stored it.
                arrivals.remove(job.seq());
                departures = departures.plus(state, 1);
            }
        }
    }

    /** The line of a job that starts goes to the back. */
    void starts(Job queued) {
        lineOf(queued).turn = commit.nextTurn();
        control(rules().afterStart(commit.now()));
    }

    void resize(Line line, long queued) {
        line.queued = queued;
        if (queued <= 0) {
            lines.remove(line);
        }
    }

    void forget() {
        control = Control.NONE;
        stored = null;
        commit.rows.keys.put(id, null);
    }

    void close() {
        if (stored != null && counts.active() < stored.counts().active() && rules().capacity() != null) {
            commit.effects.freed.add(id);
        }
        StoredKey row = row();
        if (!Objects.equals(row, stored)) {
            commit.rows.keys.put(id, row);
            queue.keyChanged(row);
        }
        commit.effects.wakeBy(row == null ? null : row.wakeAt());
    }

    private StoredKey recount(Tables tables, StoredKey damaged) {
        LOG.warnf(
                "The row of the key \"%s\" of the queue %s was damaged, and is made again from its jobs",
                id.key(), id.queue());
        recounted = true;
        return tables.keys().recount(damaged);
    }

    /** Takes a row's lines, and gives its counts. */
    private Counts take(StoredKey row) {
        lines.clear();
        floor = row.floor();
        row.lines()
                .forEach(line -> lines.add(
                        new Line(this, line.type(), line.priority(), line.queued(), line.turn(), line.first())));
        return row.counts();
    }

    private @Nullable StoredKey row() {
        if (counts.unfinished() == 0 && !rules().hasSettings()) {
            Instant until = rules().mattersUntil(commit.now());
            return until == null ? null : new StoredKey(id, counts, List.of(), control, until, Long.MAX_VALUE);
        }
        List<Line> ready = readyLines();
        List<StoredKey.Line> all = lines.stream()
                .map(line -> new StoredKey.Line(
                        line.type(), line.priority(), line.queued, line.turn, ready.contains(line), line.floor))
                .toList();
        return new StoredKey(id, counts, all, control, lines.isEmpty() ? null : gate().until(), floor);
    }

    private Line lineOf(Job job) {
        for (Line line : lines) {
            if (line.holds(job.spec())) {
                return line;
            }
        }
        Line line = new Line(
                this, job.spec().type(), job.spec().options().priority(), 0, commit.nextTurn(), Position.of(job));
        lines.add(line);
        return line;
    }
}
