package dev.sluice.engine.state;

import dev.sluice.job.Refusal;
import dev.sluice.store.StoredQueue;
import dev.sluice.store.Tables;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** The refusals of an id or a name that the store does not have. */
public final class Unknown {
    private static final int NAMES_IN_A_MESSAGE = 50;

    private Unknown() {}

    public static Refusal job(String id) {
        return Refusal.notFound(
                "there is no job with the id " + id + "; a finished job is kept only for its retention");
    }

    public static Refusal batch(String id) {
        return Refusal.notFound(
                "there is no batch with the id " + id + "; a finished batch is kept only for its retention");
    }

    public static Refusal queue(Tables tables, String name, Refusal.Reason reason) {
        Set<String> known = new TreeSet<>(tables.queues().names(NAMES_IN_A_MESSAGE + 1));
        known.add(StoredQueue.DEFAULT.name());
        return Refusal.unknownQueue(reason, name, list(known) + ". PUT /v1/queues/{name} creates one");
    }

    public static Refusal type(Tables tables, List<String> builtIn, String name, Refusal.Reason reason) {
        Set<String> known = new LinkedHashSet<>(builtIn);
        known.addAll(new TreeSet<>(tables.types().all().keySet()));
        return new Refusal(
                reason,
                "unknown type \"" + name + "\"; " + list(known)
                        + ". To declare a type that workers run, start a worker that claims it, or PUT {} to /v1/types/{name}");
    }

    private static String list(Set<String> names) {
        return "the known ones are "
                + String.join(", ", names.stream().limit(NAMES_IN_A_MESSAGE).toList())
                + (names.size() > NAMES_IN_A_MESSAGE ? " and more" : "");
    }
}
