package dev.sluice.worker;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.engine.Allowance;
import dev.sluice.engine.Caller;
import dev.sluice.engine.Engine;
import dev.sluice.engine.claim.Claimed;
import dev.sluice.engine.command.ClaimState;
import dev.sluice.engine.command.FindWork;
import dev.sluice.engine.command.Heartbeat;
import dev.sluice.engine.command.Settle;
import dev.sluice.engine.command.StopPolls;
import dev.sluice.job.Claim;
import dev.sluice.job.ClaimStatus;
import dev.sluice.job.Lease;
import dev.sluice.job.Limits;
import dev.sluice.job.Names;
import dev.sluice.job.Progress;
import dev.sluice.job.QueueScope;
import dev.sluice.job.Refusal;
import dev.sluice.service.Futures;
import dev.sluice.service.Reader;
import dev.sluice.service.Tracing;
import dev.sluice.service.Watchers;
import dev.sluice.service.request.Submissions;
import dev.sluice.store.JobStore;
import dev.sluice.worker.WorkerAnswers.Beat;
import dev.sluice.worker.WorkerAnswers.Settled;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The calls of a worker. A claim belongs to the store, so any replica takes any of them. */
public final class Claims {
    private static final long BYTES_A_WATCH = 1000;

    private record Polled(List<Claimed> jobs, List<Settled> settled) {}

    private final Engine engine;
    private final Reader reader;
    private final Watchers watchers;
    private final Submissions submissions;
    private final Types types;
    private final Workers workers;
    private final boolean shared;
    private final Tracing tracing;

    public Claims(
            Engine engine,
            Reader reader,
            Watchers watchers,
            Submissions submissions,
            Types types,
            Workers workers,
            Tracing tracing,
            JobStore store) {
        shared = store.replicas().isPresent();
        this.engine = engine;
        this.reader = reader;
        this.watchers = watchers;
        this.submissions = submissions;
        this.types = types;
        this.workers = workers;
        this.tracing = tracing;
    }

    /** Writes the outcomes, and answers as soon as there is a job. */
    public CompletableFuture<WorkerAnswers.Round> claim(Caller caller, ClaimRequest request, QueueScope scope) {
        Poll.Request asked = request.checked(scope);
        Settlements outcomes =
                new Settlements("settle", requireNonNullElse(request.settle(), List.of()), submissions, scope);
        Poll poll = new Poll(affordable(caller, asked), request.leases(), caller.allowance());
        return types.declareFor(
                        caller,
                        poll.request(),
                        request.queues() != null,
                        !outcomes.commands().isEmpty())
                .thenCompose(declared -> await(caller, poll, asked, asked.worker(), outcomes))
                .thenApply(polled -> new WorkerAnswers.Round(
                        polled.jobs().stream()
                                .map(claimed -> WorkerAnswers.ClaimedJob.of(claimed, tracing.ofAttempt(claimed.job())))
                                .toList(),
                        polled.settled(),
                        !polled.jobs().isEmpty() && polled.jobs().stream().allMatch(Claimed::mayWait)));
    }

    /**
     * Claims jobs under {@linkplain Lease#fixed fixed} leases, for a consumer that sends no heartbeats.
     *
     * @param listedAs its name among the workers
     */
    public CompletableFuture<List<Claimed>> receive(Caller caller, Poll.Request asked, String listedAs) {
        Poll poll = new Poll(affordable(caller, asked), Poll.Leases.FIXED, caller.allowance());
        Settlements none = new Settlements("settle", List.of(), submissions, QueueScope.ALL);
        // A poll that does not wait must not miss a job whose news is still on its way from another replica.
        CompletableFuture<Boolean> looked = shared && poll.patience().isZero()
                ? engine.run(caller, new FindWork())
                : CompletableFuture.completedFuture(false);
        return looked.thenCompose(done -> await(caller, poll, asked, listedAs, none))
                .thenApply(Polled::jobs);
    }

    public CompletableFuture<WorkerAnswers.Settlement> settle(Caller caller, SettleRequest request, QueueScope scope) {
        Settlements outcomes = new Settlements("items", Refusal.required("items", request.items()), submissions, scope);
        return caller.await(outcomes.answer(engine.submitAll(outcomes.commands(), null), workers::sawBusy))
                .thenApply(WorkerAnswers.Settlement::new);
    }

    /** Stores the steps that have ended, and says how each sleep, wait, start and join stands. */
    public CompletableFuture<StepAnswer.Items> steps(Caller caller, StepRequest request, QueueScope scope) {
        return caller.await(
                new StepCalls(Refusal.required("items", request.items()), submissions, scope).record(engine));
    }

    /** Renews the leases. With a wait it then answers once one of the claims is no longer held, or after half a lease. */
    public CompletableFuture<WorkerAnswers.Beats> heartbeat(Caller caller, HeartbeatRequest request, QueueScope scope) {
        List<HeartbeatRequest.@Nullable Item> given = Refusal.required("items", request.items());
        checkCount("items", given);
        Duration wait = ClaimRequest.waitOf(request.patience());
        List<String> texts = new ArrayList<>();
        List<Heartbeat> beats = new ArrayList<>();
        for (HeartbeatRequest.Item each : given) {
            try {
                HeartbeatRequest.Item item = Refusal.required("a JSON object", each);
                item.command()
                        .filter(beat -> scope.allows(beat.claim().queue()))
                        .ifPresent(beats::add);
                texts.add(item.text());
            } catch (Refusal mistake) {
                throw mistake.at("items[" + texts.size() + "]");
            }
        }
        List<Claim> claims = beats.stream().map(Heartbeat::claim).toList();
        Supplier<CompletableFuture<Map<Claim, ClaimState>>> renewed = () -> caller.await(renew(beats));
        // The leases are renewed either way, so a heartbeat that cannot be held is answered and not refused.
        boolean waits = !wait.isZero()
                && !texts.isEmpty()
                && claims.size() == texts.size()
                && caller.allowance().mayWait(BYTES_A_WATCH * claims.size());
        CompletableFuture<Map<Claim, ClaimState>> latest = !waits
                ? renewed.get()
                : watchers.claims()
                        .await(
                                caller,
                                claims,
                                renewed,
                                first -> patience(first.values(), wait),
                                () -> reader.read(caller, tables -> ClaimState.read(tables, claims)));
        return latest.thenApply(states -> new WorkerAnswers.Beats(texts.stream()
                .map(text -> Beat.of(text, Claim.parse(text).map(states::get).orElse(ClaimState.LOST)))
                .toList()));
    }

    public CompletableFuture<WorkerAnswers.Stopped> stop(Caller caller, StopRequest request) {
        String worker = Names.key("worker", Refusal.required("worker", request.worker()));
        return engine.run(caller, new StopPolls(worker)).thenApply(WorkerAnswers.Stopped::new);
    }

    static void checkProgress(@Nullable Progress progress) {
        if (progress != null && (progress.done() < 0 || progress.total() < 0)) {
            throw Refusal.invalid("progress takes a done and a total from 0");
        }
    }

    /** The refusal of one item, which is no reason to send it again. Any other failure is thrown, for the whole call. */
    static Refusal mistakeIn(Throwable failure) {
        if (Futures.cause(failure) instanceof Refusal mistake
                && !mistake.reason().isPassing()) {
            return mistake;
        }
        throw new CompletionException(Futures.cause(failure));
    }

    static void checkCount(String field, List<?> items) {
        if (items.size() > Limits.CLAIM_JOBS) {
            throw Refusal.tooLarge(field + " may hold " + Limits.CLAIM_JOBS + " claims; this one has " + items.size());
        }
    }

    /** A poll that cannot be held still takes what is ready, or submits that wait could keep out the workers who make room. */
    private Poll.Request affordable(Caller caller, Poll.Request asked) {
        boolean waits = !asked.patience().isZero() && asked.max() > 0;
        return !waits
                        || (workers.waitingPolls() < Limits.POLLS
                                && caller.allowance().mayWait(asked.bytes()))
                ? asked
                : asked.atOnce();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // It only tidies up.
    private CompletableFuture<Polled> await(
            Caller caller, Poll poll, Poll.Request asked, String worker, Settlements outcomes) {
        workers.saw(poll, worker);
        if (asked.max() == 0) {
            poll.answer().complete(List.of());
        }
        CompletableFuture<Polled> polled = outcomes.answer(
                        engine.submitAll(outcomes.commands(), asked.max() == 0 ? null : poll), state -> {})
                .thenCompose(settled -> poll.answer().thenApply(jobs -> new Polled(jobs, settled)));
        polled.whenComplete((answer, failure) -> {
            if (failure != null && !poll.answer().cancel(false)) {
                poll.answer().thenAccept(this::release);
            }
        });
        return caller.await(polled, unheard -> release(unheard.jobs())).thenApply(answer -> {
            // Cut short, it would ask again at once. But a request that has stored something is never refused.
            if (!poll.patience().equals(asked.patience())
                    && answer.jobs().isEmpty()
                    && outcomes.commands().isEmpty()) {
                throw Allowance.tooManyWait();
            }
            return answer;
        });
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The engine keeps it until it is written.
    private void release(List<Claimed> unheard) {
        unheard.forEach(claimed -> engine.insist(Settle.release(claimed.job(), "its worker had hung up")));
    }

    private CompletableFuture<Map<Claim, ClaimState>> renew(List<Heartbeat> beats) {
        List<CompletableFuture<ClaimState>> answers = engine.submitAll(beats, null);
        return Futures.all(answers).thenApply(all -> {
            Map<Claim, ClaimState> states = new HashMap<>();
            for (int i = 0; i < beats.size(); i++) {
                states.put(beats.get(i).claim(), answers.get(i).join());
            }
            states.values().forEach(workers::sawBusy);
            return states;
        });
    }

    private static Duration patience(Collection<ClaimState> states, Duration asked) {
        return states.stream()
                .map(state -> state.status() != ClaimStatus.HELD
                        ? Duration.ZERO
                        : state.lease() == null ? asked : state.lease().length().dividedBy(2))
                .reduce(asked, (one, other) -> one.compareTo(other) < 0 ? one : other);
    }
}
