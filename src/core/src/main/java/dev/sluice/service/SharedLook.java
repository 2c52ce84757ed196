package dev.sluice.service;

import dev.sluice.engine.Caller;
import dev.sluice.store.Tables;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;

/** Asks the store whether things have ended. Those that are asked about while a read is under way share the next one. */
final class SharedLook {
    private record Question(String id, CompletableFuture<Boolean> answer) {}

    private final Reader reader;
    private final BiFunction<Tables, List<String>, List<String>> endedAmong;

    // Both guarded by this.
    private List<Question> asked = new ArrayList<>();
    private boolean reading;

    SharedLook(Reader reader, BiFunction<Tables, List<String>, List<String>> endedAmong) {
        this.reader = reader;
        this.endedAmong = endedAmong;
    }

    /** The read that answers begins after this call. */
    synchronized CompletableFuture<Boolean> hasEnded(String id) {
        Question question = new Question(id, new CompletableFuture<>());
        asked.add(question);
        if (!reading) {
            readNext();
        }
        return question.answer();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Both ends go to the questions.
    private synchronized void readNext() {
        List<Question> questions = asked;
        asked = new ArrayList<>();
        reading = !questions.isEmpty();
        if (!reading) {
            return;
        }
        List<String> ids = questions.stream().map(Question::id).toList();
        reader.read(Caller.OWN, tables -> Set.copyOf(endedAmong.apply(tables, ids)))
                .whenComplete((ended, failure) -> {
                    readNext();
                    for (Question question : questions) {
                        if (failure == null) {
                            question.answer().complete(ended.contains(question.id()));
                        } else {
                            question.answer().completeExceptionally(Futures.cause(failure));
                        }
                    }
                });
    }
}
