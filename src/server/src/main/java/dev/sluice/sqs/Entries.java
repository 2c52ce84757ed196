package dev.sluice.sqs;

import static dev.sluice.quarkus.Calls.ask;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Core;
import dev.sluice.engine.command.Command;
import dev.sluice.service.Futures;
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

/** Runs a request's entries. Those of a batch share a commit, and one that is wrong fails by itself. */
@Singleton
class Entries {
    private static final int MOST = 10;
    private static final Pattern ID = Pattern.compile("[\\w-]{1,80}");

    private final Core core;

    Entries(Core core) {
        this.core = core;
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
        return ask(caller -> core.engine.run(caller, entry.command())).map(entry.answer());
    }

    <T> Uni<ObjectNode> runAll(Map<String, Fields> byId, Function<Fields, Entry<T>> translate) {
        Answers answers = new Answers();
        Map<String, Entry<T>> valid = answers.valid(byId, translate);
        List<Command<T>> commands = valid.values().stream().map(Entry::command).toList();
        return ask(caller -> caller.await(ended(core.engine.submitAll(commands, null))))
                .map(results -> {
                    Iterator<CompletableFuture<T>> result = results.iterator();
                    return answers.reply(
                            valid, entry -> entry.answer().apply(result.next().join()));
                });
    }

    /** Completes once all have, in whatever way. */
    private static <T> CompletableFuture<List<CompletableFuture<T>>> ended(List<CompletableFuture<T>> results) {
        return Futures.all(results).handle((done, failure) -> results);
    }

    /** The reply to one batch. */
    static final class Answers {
        private final ObjectNode reply = Fields.object();
        private final ArrayNode successful = reply.putArray("Successful");
        private final ArrayNode failed = reply.putArray("Failed");

        /** Translates the entries, and notes those that are wrong. */
        <E> Map<String, E> valid(Map<String, Fields> byId, Function<Fields, E> translate) {
            Map<String, E> valid = new LinkedHashMap<>();
            byId.forEach((id, fields) -> attempt(id, () -> valid.put(id, translate.apply(fields))));
            return valid;
        }

        <E> ObjectNode reply(Map<String, E> valid, Function<E, ObjectNode> answer) {
            valid.forEach((id, entry) ->
                    attempt(id, () -> successful.add(answer.apply(entry).put("Id", id))));
            return reply;
        }

        private void attempt(String id, Runnable step) {
            try {
                step.run();
            } catch (CompletionException | SqsError failure) {
                SqsError error = SqsError.of(requireNonNullElse(failure.getCause(), failure));
                // SDKs retry a request, and never an entry.
                if (error.code.isPassing()) {
                    throw error;
                }
                failed.addObject()
                        .put("Id", id)
                        .put("SenderFault", true)
                        .put("Code", error.code.queryCode)
                        .put("Message", error.getMessage());
            }
        }
    }
}
