package dev.sluice.service;

import static dev.sluice.job.Refusal.Reason.NOT_FOUND;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.engine.Caller;
import dev.sluice.engine.Engine;
import dev.sluice.engine.command.EditKey;
import dev.sluice.engine.rule.KeyRules;
import dev.sluice.engine.state.Environment;
import dev.sluice.job.JobSpec;
import dev.sluice.job.KeyLimits;
import dev.sluice.job.Names;
import dev.sluice.job.QueueLimits;
import dev.sluice.job.QueueSettings;
import dev.sluice.job.Refusal;
import dev.sluice.service.request.KeyRequest;
import dev.sluice.service.request.Paging;
import dev.sluice.service.view.KeyView;
import dev.sluice.service.view.Page;
import dev.sluice.store.Backlog;
import dev.sluice.store.LineId;
import dev.sluice.store.StoredKey;
import dev.sluice.store.Tables;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The keys of a queue: what each holds, and its own settings. A key needs no declaring, so every key can be read. */
public final class Keys {
    private final Reader reader;
    private final Engine engine;
    private final QueueLimits defaults;

    public Keys(Reader reader, Engine engine, Environment environment) {
        this.reader = reader;
        this.engine = engine;
        defaults = environment.defaults();
    }

    /** The keys that have unfinished jobs or settings, in the order of their text. */
    public CompletableFuture<Page<KeyView>> list(Caller caller, String queue, @Nullable String cursor, int limit) {
        return reader.answer(caller, Arrays.asList(queue, cursor, limit), tables -> {
            Refusal.within("limit", limit, 1, Paging.MAX_LIMIT);
            QueueSettings settings = Queues.row(tables, queue, NOT_FOUND).settings(defaults);
            List<StoredKey> listed = inUse(tables, settings, queue, cursor == null ? JobSpec.KEYLESS : keyOf(cursor))
                    .limit(limit + 1L)
                    .toList();
            String next =
                    listed.size() > limit ? cursorOf(listed.get(limit - 1).id().key()) : null;
            return new Page<>(views(tables, settings, listed.subList(0, Math.min(limit, listed.size()))), next);
        });
    }

    public CompletableFuture<KeyView> get(Caller caller, String queue, String key) {
        return reader.read(caller, tables -> {
            QueueSettings settings = Queues.row(tables, queue, NOT_FOUND).settings(defaults);
            StoredKey.Id id = id(queue, key);
            return views(tables, settings, List.of(tables.keys().get(id).orElseGet(() -> StoredKey.idle(id))))
                    .get(0);
        });
    }

    /** Replaces its settings. An omitted {@code paused} is kept. */
    public CompletableFuture<KeyView> put(Caller caller, String queue, String key, KeyRequest request) {
        return engine.run(caller, new EditKey(id(queue, key), request.limits(), request.paused()))
                .thenCompose(done -> get(caller, queue, key));
    }

    public CompletableFuture<KeyView> setPaused(Caller caller, String queue, String key, boolean paused) {
        return engine.run(caller, new EditKey(id(queue, key), null, paused))
                .thenCompose(done -> get(caller, queue, key));
    }

    /** Takes its settings away, and resumes it. Its jobs stay. */
    public CompletableFuture<Void> delete(Caller caller, String queue, String key) {
        return engine.run(caller, new EditKey(id(queue, key), KeyLimits.NONE, false))
                .thenAccept(done -> {});
    }

    /** The keys after this one that have unfinished jobs or settings, for as long as the stream is read. */
    static Stream<StoredKey> inUse(Tables tables, QueueSettings settings, String queue, String after) {
        return Stream.iterate(
                        tables.keys().list(queue, after, Paging.MAX_LIMIT + 1),
                        rows -> !rows.isEmpty(),
                        rows -> tables.keys()
                                .list(queue, rows.get(rows.size() - 1).id().key(), Paging.MAX_LIMIT + 1))
                .flatMap(List::stream)
                .filter(key ->
                        key.counts().unfinished() > 0 || rules(settings, key).hasSettings());
    }

    static List<KeyView> views(Tables tables, QueueSettings queue, List<StoredKey> keys) {
        Map<LineId, Backlog.Slice<Backlog.Position>> lines = new HashMap<>();
        keys.forEach(key -> key.lines()
                .forEach(line -> lines.put(
                        new LineId(key.id(), line.type(), line.priority()), new Backlog.Slice<>(line.first(), 1))));
        Map<String, Instant> oldest = new HashMap<>();
        tables.backlog().heads(lines).await().stream()
                .map(Backlog.Head::job)
                .forEach(job -> oldest.merge(
                        job.spec().keyOrNone(), job.waitingSince(), (one, other) -> one.isBefore(other) ? one : other));
        return keys.stream()
                .map(key -> KeyView.of(
                        rules(queue, key), key.counts(), oldest.get(key.id().key())))
                .toList();
    }

    static KeyRules rules(QueueSettings queue, StoredKey key) {
        return new KeyRules(queue, key.id().key(), key.control());
    }

    static StoredKey.Id id(String queue, String key) {
        return new StoredKey.Id(queue, Names.key("key", key));
    }

    static String cursorOf(String key) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(key.getBytes(UTF_8));
    }

    static String keyOf(String cursor) {
        try {
            return Names.key("cursor", new String(Base64.getUrlDecoder().decode(cursor), UTF_8));
        } catch (IllegalArgumentException | Refusal malformed) {
            throw Refusal.invalid("cursor must be the value of next in an earlier page");
        }
    }
}
