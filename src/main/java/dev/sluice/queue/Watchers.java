package dev.sluice.queue;

import dev.sluice.engine.Engine;
import dev.sluice.engine.Listener;
import dev.sluice.engine.state.Aftermath;
import dev.sluice.engine.state.Transition;
import dev.sluice.job.Batch;
import dev.sluice.job.Ids;
import dev.sluice.job.Job;
import dev.sluice.job.Token;
import dev.sluice.queue.budget.Account;
import dev.sluice.store.News;
import dev.sluice.store.Tables;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Tells those who wait of the end of a job, a batch or a claim: at once from this replica's commits, and on news from another's. */
@Singleton
public class Watchers implements Listener {
    private final Reader reader;
    private final Watchlist<String> finishes;
    private final Watchlist<Token> claims;

    Watchers(Reader reader, Engine engine) {
        this.reader = reader;
        finishes = new Watchlist<>(reader, Watchers::finishedAmong);
        claims = new Watchlist<>(reader, Watchers::notHeldAmong);
        engine.listen(this);
    }

    /** Those of these claims that the store no longer has running. */
    public static List<Token> notHeldAmong(Tables tables, List<Token> tokens) {
        Map<Long, List<Token>> byJob = tokens.stream().collect(Collectors.groupingBy(token -> Ids.seq(token.job())));
        Set<Token> held = tables.jobs()
                .scan(byJob.keySet().stream())
                .flatMap(
                        job -> byJob.getOrDefault(job.seq(), List.of()).stream().filter(job::isHeld))
                .collect(Collectors.toSet());
        return tokens.stream().filter(token -> !held.contains(token)).toList();
    }

    public Watchlist<Token> claims() {
        return claims;
    }

    public void hear(News news) {
        finishes.lookAgain();
        if (news.revoked()) {
            claims.lookAgain();
        }
    }

    @Override
    public void committed(Aftermath aftermath, Instant now) {
        if (!finishes.isEmpty()) {
            aftermath.finished().forEach(finishes::release);
        }
        if (!claims.isEmpty()) {
            aftermath.transitions().stream()
                    .map(Transition::ended)
                    .filter(Objects::nonNull)
                    .forEach(ran -> claims.release(ran.token()));
        }
    }

    /** Reads a job or batch once it is final, or as it stands when the wait is over. */
    <T> Uni<T> await(String id, Duration wait, Function<Tables, T> view) {
        Uni<T> read = reader.answer(id, view);
        if (wait.isZero()) {
            return read;
        }
        Uni<Boolean> ended =
                reader.read(tables -> !finishedAmong(tables, List.of(id)).isEmpty());
        return finishes.await(
                        List.of(id),
                        ended,
                        over -> over ? Duration.ZERO : held(wait),
                        Uni.createFrom().item(true))
                .chain(() -> read);
    }

    void close() {
        finishes.close();
        claims.close();
    }

    private static Duration held(Duration wait) {
        if (!Account.currentMayWait(0)) {
            throw Account.tooManyWait();
        }
        return wait;
    }

    /** Jobs and batches draw their numbers from one sequence. One that is gone has ended too. */
    private static List<String> finishedAmong(Tables tables, List<String> ids) {
        List<Long> seqs = ids.stream().map(Ids::seq).toList();
        Set<String> unfinished = Stream.concat(
                        tables.jobs()
                                .scan(seqs.stream())
                                .filter(job -> !job.state().isFinal())
                                .map(Job::id),
                        tables.batches()
                                .scan(seqs.stream())
                                .filter(batch -> !batch.isFinished())
                                .map(Batch::id))
                .collect(Collectors.toSet());
        return ids.stream().filter(id -> !unfinished.contains(id)).toList();
    }
}
