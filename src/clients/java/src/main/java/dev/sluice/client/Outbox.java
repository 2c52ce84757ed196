package dev.sluice.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Queue;
import java.util.function.BiConsumer;

/**
 * Sends the items of many claims to one route, all that have gathered in each call, until each has an answer. One item
 * can spoil a whole call, as by its size, so a group that fails is halved until the culprit holds up nothing else.
 */
final class Outbox<T extends Outbox.Item> {

    /** What the items of one call may take, which leaves room for the rest of it. */
    static final int MOST_BYTES = 15 * 1024 * 1024;

    /** New items go before those that failed, but only for this long after a failure, as they may never run out. */
    private static final Duration PRECEDENCE = Duration.ofSeconds(1);

    /** It is written when it is made, so that what JSON cannot hold fails its own job. */
    static class Item {

        final Claim claim;
        final byte[] json;

        Item(Claim claim, ObjectMapper mapper, ObjectNode fields) {
            this(claim, Json.write(mapper, fields.put("claim", claim.token)));
        }

        Item(Claim claim, byte[] json) {
            this.claim = claim;
            this.json = json;
        }
    }

    private final Connection connection;
    private final String path;
    private final Outage outage;
    private final BiConsumer<T, JsonNode> answered;

    // All guarded by this, which is notified of each addition.
    private final Queue<T> untried = new ArrayDeque<>();
    private final Queue<List<T>> failed = new ArrayDeque<>();
    private long failedNanos;

    /** @param answered also hears of an item that spoils its call, as invalid, and of one that is given up, as lost */
    Outbox(Connection connection, String path, String task, BiConsumer<T, JsonNode> answered) {
        this.connection = connection;
        this.path = path;
        this.outage = new Outage(task);
        this.answered = answered;
    }

    /** Removes as many as fit one call, and at least one if there is any. */
    static <T extends Item> List<T> take(Queue<T> waiting, int most) {
        var group = new ArrayList<T>();
        int room = MOST_BYTES;
        while (!waiting.isEmpty()
                && group.size() < most
                && (group.isEmpty() || waiting.element().json.length <= room)) {
            room -= waiting.element().json.length;
            group.add(waiting.remove());
        }
        return group;
    }

    /** A call's body: these fields, and the items as a list of this name. */
    static byte[] body(ObjectNode fields, String name, List<? extends Item> items) {
        var list = fields.putArray(name);
        items.forEach(item -> list.addRawValue(new RawValue(new String(item.json, UTF_8))));
        return Json.write(Json.MAPPER, fields);
    }

    static JsonNode lost() {
        return Json.object().put("status", "lost");
    }

    static JsonNode invalid(String error) {
        return Json.object().put("status", "invalid").put("error", error);
    }

    synchronized void add(Collection<T> items) {
        untried.addAll(items);
        notifyAll();
    }

    synchronized void resend(List<T> group) {
        int half = group.size() / 2;
        if (half > 0) {
            failed.add(group.subList(0, half));
        }
        if (!group.isEmpty()) {
            failed.add(group.subList(half, group.size()));
        }
        failedNanos = System.nanoTime();
        notifyAll();
    }

    void answered(List<T> group, JsonNode answers) {
        for (int i = 0; i < group.size(); i++) {
            answered.accept(group.get(i), answers.path(i));
        }
    }

    /** Makes one call after another, until it is interrupted. */
    void send() throws InterruptedException {
        while (true) {
            List<T> group = next();
            try {
                JsonNode answer = connection.send(
                        connection.request("POST", path, body(Json.object(), "items", group)),
                        Connection.statuses("items", group.size()));
                outage.over();
                answered(group, answer.path("items"));
            } catch (SluiceException e) {
                failed(group, e);
            }
        }
    }

    private synchronized List<T> next() throws InterruptedException {
        while (untried.isEmpty() && failed.isEmpty()) {
            wait();
        }
        boolean overdue = !failed.isEmpty() && System.nanoTime() - failedNanos >= PRECEDENCE.toNanos();
        return untried.isEmpty() || overdue ? failed.remove() : take(untried, Claims.MOST_ITEMS);
    }

    private void failed(List<T> group, SluiceException failure) throws InterruptedException {
        if (failure.refused() && group.size() == 1) {
            answered.accept(group.get(0), invalid(String.valueOf(failure.getMessage())));
            return;
        }
        var wanted = new ArrayList<T>();
        for (T item : group) {
            if (item.claim.dropped()) {
                answered.accept(item, lost());
            } else {
                wanted.add(item);
            }
        }
        resend(wanted);
        if (!failure.refused()) {
            Duration backoff = outage.failed(failure);
            Monitors.await(this, () -> !untried.isEmpty(), backoff);
        }
    }
}
