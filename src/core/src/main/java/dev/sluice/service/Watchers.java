package dev.sluice.service;

import dev.sluice.engine.Allowance;
import dev.sluice.engine.Caller;
import dev.sluice.engine.Listener;
import dev.sluice.engine.state.Effects;
import dev.sluice.engine.state.Transition;
import dev.sluice.job.Claim;
import dev.sluice.job.Ids;
import dev.sluice.store.News;
import dev.sluice.store.Tables;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Tells those who wait of the end of a job, a batch or a claim: at once from this replica's commits, and on news from another's. */
public final class Watchers implements Listener {
    private final Reader reader;
    private final Watchlist<String> finishes;
    private final SharedLook firstLook;
    private final Watchlist<Claim> claims;

    public Watchers(Reader reader) {
        this.reader = reader;
        finishes = new Watchlist<>(reader, Watchers::finishedAmong);
        firstLook = new SharedLook(reader, Watchers::finishedAmong);
        claims = new Watchlist<>(reader, Watchers::notHeldAmong);
    }

    /** Those of these claims that the store no longer has running. */
    public static List<Claim> notHeldAmong(Tables tables, List<Claim> claims) {
        Map<Long, List<Claim>> byJob = claims.stream().collect(Collectors.groupingBy(claim -> Ids.seq(claim.job())));
        Set<Claim> held = tables.jobs()
                .scan(byJob.keySet().stream())
                .flatMap(
                        job -> byJob.getOrDefault(job.seq(), List.of()).stream().filter(job::isHeld))
                .collect(Collectors.toSet());
        return claims.stream().filter(claim -> !held.contains(claim)).toList();
    }

    public Watchlist<Claim> claims() {
        return claims;
    }

    @Override
    public void heard(News news) {
        finishes.lookAgain();
        if (news.revoked()) {
            claims.lookAgain();
        }
    }

    @Override
    public void committed(Effects effects, Instant now) {
        if (!finishes.isEmpty()) {
            effects.finished.forEach(finishes::release);
        }
        if (!claims.isEmpty()) {
            effects.transitions.stream()
                    .map(Transition::ended)
                    .filter(Objects::nonNull)
                    .forEach(ran -> claims.release(ran.claim()));
        }
    }

    /** Reads a job or batch once it is final, or as it stands when the wait is over. */
    <T> CompletableFuture<T> await(Caller caller, String id, Duration wait, Function<Tables, T> view) {
        if (wait.isZero()) {
            return reader.answer(caller, id, view);
        }
        return finishes.await(
                        caller,
                        List.of(id),
                        () -> caller.await(firstLook.hasEnded(id)),
                        over -> over ? Duration.ZERO : held(caller, wait),
                        () -> CompletableFuture.completedFuture(true))
                .thenCompose(over -> reader.answer(caller, id, view));
    }

    public void close() {
        finishes.close();
        claims.close();
    }

    private static Duration held(Caller caller, Duration wait) {
        if (!caller.allowance().mayWait(0)) {
            throw Allowance.tooManyWait();
        }
        return wait;
    }

    /** Jobs and batches draw their numbers from one sequence. One that is gone has ended too. */
    private static List<String> finishedAmong(Tables tables, List<String> ids) {
        List<Long> seqs = ids.stream().map(Ids::seq).toList();
        Set<Long> notJobs = new HashSet<>(seqs);
        Set<String> unfinished = new HashSet<>();
        tables.jobs().scan(seqs.stream()).forEach(job -> {
            notJobs.remove(job.seq());
            if (!job.state().isFinal()) {
                unfinished.add(job.id());
            }
        });
        tables.batches()
                .scan(notJobs.stream())
                .filter(batch -> !batch.isFinished())
                .forEach(batch -> unfinished.add(batch.id()));
        return ids.stream().filter(id -> !unfinished.contains(id)).toList();
    }
}
