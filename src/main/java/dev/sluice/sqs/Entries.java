package dev.sluice.sqs;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.engine.Engine;
import dev.sluice.engine.command.Command;
import dev.sluice.queue.Replies;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Runs a request's entries. Those of a batch share a commit, and each succeeds or fails by itself. */
@Singleton
class Entries {
    private static final int MOST = 10;
    private static final Pattern ID = Pattern.compile("[\\w-]{1,80}");

    private final Engine engine;

    Entries(Engine engine) {
        this.engine = engine;
    }

    /** The entries of a batch, by their ids. */
    static Map<String, Fields> of(Call call) {
        List<Fields> entries = call.fields().objects("Entries");
        if (entries.isEmpty()) {
            throw Code.EMPTY_BATCH_REQUEST.error("There should be at least one entry in the request.");
        }
        if (entries.size() > MOST) {
            throw Code.TOO_MANY_ENTRIES.error(
                    "Maximum number of entries per request are 10. You have sent " + entries.size() + ".");
        }
        Map<String, Fields> byId = new LinkedHashMap<>();
        for (Fields entry : entries) {
            String id = requireNonNullElse(entry.text("Id"), "");
            if (!ID.matcher(id).matches()) {
                throw Code.INVALID_BATCH_ENTRY_ID.error("A batch entry id can only contain alphanumeric characters,"
                        + " hyphens and underscores. It can be at most 80 letters long.");
            }
            if (byId.put(id, entry) != null) {
                throw Code.BATCH_ENTRY_IDS_NOT_DISTINCT.error("Id " + id + " repeated.");
            }
        }
        return byId;
    }

    <T> Uni<ObjectNode> run(Entry<T> entry) {
        return Replies.of(() -> engine.submit(entry.command())).map(entry.answer());
    }

    <T> Uni<ObjectNode> runAll(Map<String, Fields> byId, Function<Fields, Entry<T>> translate) {
        Map<String, Entry<T>> valid = new LinkedHashMap<>();
        Map<String, SqsError> failed = new LinkedHashMap<>();
        byId.forEach((id, fields) -> {
            try {
                valid.put(id, translate.apply(fields));
            } catch (SqsError mistake) {
                failed.put(id, mistake);
            }
        });
        List<Command<T>> commands = valid.values().stream().map(Entry::command).toList();
        return Replies.of(() -> ended(engine.submitAll(commands, null))).map(results -> reply(valid, results, failed));
    }

    /** Completes once all have, in whatever way. Cancelling it cancels them, so that none goes on waiting for room. */
    @SuppressWarnings("FutureReturnValueIgnored") // It only passes a hang-up on.
    private static <T> CompletableFuture<List<CompletableFuture<T>>> ended(List<CompletableFuture<T>> results) {
        CompletableFuture<List<CompletableFuture<T>>> all = CompletableFuture.allOf(
                        results.toArray(CompletableFuture<?>[]::new))
                .handle((done, failure) -> results);
        all.whenComplete((done, failure) -> results.forEach(result -> result.cancel(false)));
        return all;
    }

    private static <T> ObjectNode reply(
            Map<String, Entry<T>> valid, List<CompletableFuture<T>> results, Map<String, SqsError> failed) {
        ObjectNode reply = Fields.object();
        ArrayNode successful = reply.putArray("Successful");
        Iterator<CompletableFuture<T>> result = results.iterator();
        valid.forEach((id, entry) -> {
            try {
                successful.add(entry.answer().apply(result.next().join()).put("Id", id));
            } catch (CompletionException failure) {
                failed.put(id, SqsError.of(requireNonNull(failure.getCause())));
            } catch (SqsError error) {
                failed.put(id, error);
            }
        });
        ArrayNode errors = reply.putArray("Failed");
        failed.forEach((id, error) -> {
            // SDKs retry a request, and never an entry.
            if (successful.isEmpty() && error.code.isPassing()) {
                throw error;
            }
            errors.addObject()
                    .put("Id", id)
                    .put("SenderFault", !error.code.isPassing())
                    .put("Code", error.code.queryCode)
                    .put("Message", error.getMessage());
        });
        return reply;
    }
}
