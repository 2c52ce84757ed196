package dev.sluice.queue.workers;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.engine.Engine;
import dev.sluice.engine.claim.Claimed;
import dev.sluice.engine.claim.Poll;
import dev.sluice.engine.command.Finish;
import dev.sluice.engine.command.Heartbeat;
import dev.sluice.engine.command.Standing;
import dev.sluice.engine.command.StopPolls;
import dev.sluice.job.ClaimStatus;
import dev.sluice.job.Ids;
import dev.sluice.job.Limits;
import dev.sluice.job.Names;
import dev.sluice.job.Progress;
import dev.sluice.job.QueueScope;
import dev.sluice.job.Refusal;
import dev.sluice.job.Token;
import dev.sluice.queue.Reader;
import dev.sluice.queue.Replies;
import dev.sluice.queue.Watchers;
import dev.sluice.queue.budget.Account;
import dev.sluice.queue.request.Submissions;
import dev.sluice.queue.trace.Traces;
import dev.sluice.queue.workers.Answers.Beat;
import dev.sluice.queue.workers.Answers.Settled;
import dev.sluice.store.Tables;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The calls of a worker. A claim belongs to the store, so any replica takes any of them. */
@Singleton
public class Claims {
    private static final long BYTES_A_WATCH = 1000;

    private record Dealt(List<Claimed> jobs, List<Settled> settled) {}

    private final Engine engine;
    private final Reader reader;
    private final Watchers watchers;
    private final Submissions submissions;
    private final Types types;
    private final Workers workers;
    private final Traces traces;

    Claims(
            Engine engine,
            Reader reader,
            Watchers watchers,
            Submissions submissions,
            Types types,
            Workers workers,
            Traces traces) {
        this.engine = engine;
        this.reader = reader;
        this.watchers = watchers;
        this.submissions = submissions;
        this.types = types;
        this.workers = workers;
        this.traces = traces;
    }

    /** Writes the outcomes, and answers as soon as there is a job. Cancelling the {@code Uni} hangs up. */
    public Uni<Answers.Round> claim(ClaimRequest request, QueueScope scope) {
        Poll.Request wished = request.checked(scope);
        Settlements outcomes =
                new Settlements("settle", requireNonNullElse(request.settle(), List.of()), submissions, scope);
        boolean busy = !outcomes.commands().isEmpty();
        Asking asking = Asking.of(wished, true);
        return types.declareFor(asking.poll().request(), request.queues() != null, busy)
                .chain(() -> Replies.of(() -> deal(asking.poll(), outcomes), this::handBack))
                .invoke(dealt -> asking.refuseIfCutShort(dealt.jobs(), busy))
                .map(dealt -> new Answers.Round(
                        dealt.jobs().stream()
                                .map(claimed -> Answers.ClaimedJob.of(claimed, traces.ofAttempt(claimed.job())))
                                .toList(),
                        dealt.settled()));
    }

    public Uni<Answers.Settlement> settle(SettleRequest request, QueueScope scope) {
        Settlements outcomes = new Settlements("items", Refusal.required("items", request.items()), submissions, scope);
        return Replies.of(() -> outcomes.answer(engine.submitAll(outcomes.commands(), null), workers::sawBusy))
                .map(Answers.Settlement::new);
    }

    /** Renews the leases. With a wait it then answers once one of the claims is no longer held, or after half a lease. */
    public Uni<Answers.Beats> heartbeat(HeartbeatRequest request, QueueScope scope) {
        List<HeartbeatRequest.@Nullable Item> given = Refusal.required("items", request.items());
        checkCount("items", given);
        Duration wait = ClaimRequest.waitOf(request.patience());
        List<String> claims = new ArrayList<>();
        List<Heartbeat> beats = new ArrayList<>();
        for (HeartbeatRequest.Item each : given) {
            try {
                HeartbeatRequest.Item item = Refusal.required("a JSON object", each);
                item.command()
                        .filter(beat -> scope.allows(beat.token().queue()))
                        .ifPresent(beats::add);
                claims.add(item.text());
            } catch (Refusal mistake) {
                throw mistake.at("items[" + claims.size() + "]");
            }
        }
        List<Token> tokens = beats.stream().map(Heartbeat::token).toList();
        Uni<Map<Token, Standing>> renewed = Replies.of(() -> renew(beats));
        Uni<Map<Token, Standing>> latest =
                wait.isZero() || claims.isEmpty() || tokens.size() < claims.size() || !mayWait(tokens)
                        ? renewed
                        : watchers.claims()
                                .await(
                                        tokens,
                                        renewed,
                                        first -> patience(first.values(), wait),
                                        reader.read(tables -> standings(tables, tokens)));
        return latest.map(standings -> new Answers.Beats(claims.stream()
                .map(claim ->
                        Beat.of(claim, Token.parse(claim).map(standings::get).orElse(Standing.LOST)))
                .toList()));
    }

    public Uni<Answers.Stopped> stop(StopRequest request) {
        String worker = Names.key("worker", Refusal.required("worker", request.worker()));
        return Replies.of(() -> engine.submit(new StopPolls(worker))).map(Answers.Stopped::new);
    }

    static void checkProgress(@Nullable Progress progress) {
        if (progress != null && (progress.done() < 0 || progress.total() < 0)) {
            throw Refusal.invalid("progress takes a done and a total from 0");
        }
    }

    static void checkCount(String field, List<?> items) {
        if (items.size() > Limits.CLAIM_JOBS) {
            throw Refusal.tooLarge(field + " may hold " + Limits.CLAIM_JOBS + " claims; this one has " + items.size());
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // It only tidies up.
    private CompletableFuture<Dealt> deal(Poll poll, Settlements outcomes) {
        Poll.Request asked = poll.request();
        workers.saw(poll);
        if (asked.max() == 0) {
            poll.answer().complete(List.of());
        }
        CompletableFuture<List<Settled>> settled =
                outcomes.answer(engine.submitAll(outcomes.commands(), asked.max() == 0 ? null : poll), standing -> {});
        CompletableFuture<Dealt> dealt =
                settled.thenCompose(all -> poll.answer().thenApply(jobs -> new Dealt(jobs, all)));
        dealt.whenComplete((answer, failure) -> {
            if (failure != null && !poll.answer().cancel(false)) {
                poll.answer().thenAccept(jobs -> handBack(new Dealt(jobs, List.of())));
            }
        });
        return dealt;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The engine keeps it until it is written.
    private void handBack(Dealt unheard) {
        unheard.jobs().forEach(claimed -> engine.insist(Finish.handBack(claimed.job(), "its worker had hung up")));
    }

    private CompletableFuture<Map<Token, Standing>> renew(List<Heartbeat> beats) {
        List<CompletableFuture<Standing>> answers = engine.submitAll(beats, null);
        return CompletableFuture.allOf(answers.toArray(CompletableFuture<?>[]::new))
                .thenApply(all -> {
                    Map<Token, Standing> standings = new HashMap<>();
                    for (int i = 0; i < beats.size(); i++) {
                        standings.put(beats.get(i).token(), answers.get(i).join());
                    }
                    standings.values().forEach(workers::sawBusy);
                    return standings;
                });
    }

    /** The leases are renewed either way, so a heartbeat that cannot be held is answered and not refused. */
    private static boolean mayWait(List<Token> watched) {
        return Account.currentMayWait(BYTES_A_WATCH * watched.size());
    }

    private static Duration patience(Collection<Standing> standings, Duration asked) {
        return standings.stream()
                .map(standing -> standing.status() != ClaimStatus.HELD
                        ? Duration.ZERO
                        : standing.lease() == null
                                ? asked
                                : standing.lease().length().dividedBy(2))
                .reduce(asked, (one, other) -> one.compareTo(other) < 0 ? one : other);
    }

    private static Map<Token, Standing> standings(Tables tables, List<Token> tokens) {
        Map<Long, List<Token>> byJob = tokens.stream().collect(Collectors.groupingBy(token -> Ids.seq(token.job())));
        Map<Token, Standing> standings = new HashMap<>();
        tokens.forEach(token -> standings.put(token, Standing.LOST));
        tables.jobs()
                .scan(byJob.keySet().stream())
                .forEach(job -> byJob.getOrDefault(job.seq(), List.of())
                        .forEach(token -> standings.put(
                                token,
                                Standing.of(
                                        token,
                                        job,
                                        id -> tables.attempts().get(id).orElse(null)))));
        return standings;
    }
}
