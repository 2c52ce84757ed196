package dev.sluice.service;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.sluice.engine.Caller;
import dev.sluice.engine.state.Replays;
import dev.sluice.engine.state.Unknown;
import dev.sluice.job.Ids;
import dev.sluice.job.Job;
import dev.sluice.job.Masks;
import dev.sluice.job.Names;
import dev.sluice.job.QueueScope;
import dev.sluice.job.json.Json;
import dev.sluice.service.view.StepWindow;
import dev.sluice.store.JobFilter;
import dev.sluice.store.Tables;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What a person needs beside a job in order to find it, know it, and go on from it. */
public final class Surroundings {
    /** A list must not read a megabyte for each row. */
    private static final int INPUT_BYTES_SEARCHED = 32 * 1024;

    private static final int LABEL_NAMES_SEARCHED = 10_000;

    /**
     * What a job leads to. Each counts only if it still exists and the caller may see it.
     *
     * @param original the job that it is a replay of
     * @param deferred see {@link Job#isDeferred}
     */
    public record Ties(
            StepWindow.@Nullable Relative original,
            boolean children,
            boolean replays,
            boolean batch,
            boolean schedule,
            boolean deferred) {}

    private final Reader reader;

    public Surroundings(Reader reader) {
        this.reader = reader;
    }

    public CompletableFuture<Ties> ties(Caller caller, String id, QueueScope scope) {
        return reader.read(caller, tables -> {
            Job job = tables.jobs().byId(id).orElseThrow(() -> Unknown.job(id));
            boolean batch = Optional.ofNullable(job.batch())
                    .flatMap(tables.batches()::byId)
                    .filter(found -> scope.allowsAll(found.queues()))
                    .isPresent();
            boolean schedule = Optional.ofNullable(job.spec().options().schedule())
                    .flatMap(tables.schedules()::get)
                    .isPresent();
            return new Ties(
                    Optional.ofNullable(job.spec().options().labels().get(Replays.LABEL))
                            .flatMap(tables.jobs()::byId)
                            .filter(original -> scope.allows(original.spec().queue()))
                            .map(original ->
                                    new StepWindow.Relative(original.spec().type(), original.state()))
                            .orElse(null),
                    hasAny(
                            tables,
                            JobFilter.ALL
                                    .with(new JobFilter.Origin(null, job.id(), null))
                                    .within(scope)),
                    hasAny(
                            tables,
                            JobFilter.labelled(List.of(Map.entry(Replays.LABEL, job.id())))
                                    .within(scope)),
                    batch,
                    schedule && (batch || job.batch() == null),
                    job.isDeferred());
        });
    }

    /** By id, the masked {@code url}, or the first of the {@code urls}, of those jobs whose input has one near its start. */
    public CompletableFuture<Map<String, String>> urls(Caller caller, Collection<String> ids) {
        Map<Long, String> bySeq = ids.stream().collect(Collectors.toMap(Ids::seq, Function.identity()));
        return reader.read(caller, tables -> {
            Map<String, String> urls = new HashMap<>();
            tables.inputStarts(bySeq.keySet(), INPUT_BYTES_SEARCHED)
                    .forEach((seq, start) -> url(start).ifPresent(url -> urls.put(bySeq.get(seq), Masks.url(url))));
            return urls;
        });
    }

    /** The names of the labels that have this value, in any queue. That of a {@link JobFilter.Origin} ends in a colon. */
    public CompletableFuture<List<String>> labelNames(Caller caller, String value) {
        Names.key("a label's value", value);
        return reader.read(caller, tables -> tables.jobs().labelNames(value, LABEL_NAMES_SEARCHED));
    }

    private static boolean hasAny(Tables tables, JobFilter filter) {
        return !tables.jobs().newest(filter, Long.MAX_VALUE, 1).isEmpty();
    }

    private static Optional<String> url(byte[] inputStart) {
        try (JsonParser in = Json.MAPPER.createParser(inputStart)) {
            in.nextToken();
            for (String field = in.nextFieldName(); field != null; field = in.nextFieldName()) {
                in.nextToken();
                if (field.equals("urls") && in.hasToken(JsonToken.START_ARRAY)) {
                    return Optional.ofNullable(in.nextTextValue());
                } else if (field.equals("url") && in.hasToken(JsonToken.VALUE_STRING)) {
                    return Optional.of(in.getText());
                }
                in.skipChildren();
            }
            return Optional.empty();
        } catch (IOException brokenOff) {
            return Optional.empty();
        }
    }
}
