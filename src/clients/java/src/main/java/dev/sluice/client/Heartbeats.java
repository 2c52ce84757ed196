package dev.sluice.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Keeps each claim alive until it is settled, and cancels those that are no longer held. */
final class Heartbeats {

    static final String PATH = "/v1/claims/heartbeat";

    /** A job that ends sooner than this never needs a heartbeat. */
    private static final Duration TICK = Duration.ofMillis(200);

    /** Below what proxies commonly allow a call. An item that is larger goes alone. */
    private static final int GROUP_BYTES = 512 * 1024;

    private static final class Item extends Outbox.Item {

        private final Claim.@Nullable Progress progress;
        private final long lastLine;

        Item(Claim claim, ObjectNode fields, Claim.@Nullable Progress progress, long lastLine) {
            super(claim, Json.MAPPER, fields);
            this.progress = progress;
            this.lastLine = lastLine;
        }

        void taken() {
            if (progress != null) {
                claim.reported = progress;
            }
            claim.log.confirm(lastLine);
        }
    }

    private final Connection connection;
    private final Duration lease;
    private final Supplier<List<Claim>> held;
    private final Outage outage = new Outage("renew leases");

    Heartbeats(Connection connection, Duration lease, Supplier<List<Claim>> held) {
        this.connection = connection;
        this.lease = lease;
        this.held = held;
    }

    static void heed(Claim claim, JsonNode answer) {
        String status = answer.path("status").asText();
        if (!status.equals("held")) {
            claim.drop(status.equals("lost"));
        }
    }

    /** Renews the leases three times in their length, by a heartbeat that waits, and so hears of a cancel at once. */
    void watch() throws InterruptedException {
        Duration wait = Duration.ofMillis(Math.min(lease.toMillis() / 3, 20_000));
        while (true) {
            long nextTurn = System.nanoTime() + TICK.toNanos();
            List<Claim> claims = due(claim -> !claim.dropped());
            claims.forEach(claim -> claim.watched = true);
            // With more than one group none waits, as it would hold up the others.
            inGroups(
                    claims,
                    claim -> new Item(claim, Json.object(), null, 0),
                    claims.size() > Claims.MOST_ITEMS || outage.lasts() ? Duration.ZERO : wait);
            claims.forEach(claim -> claim.watched = false);
            TimeUnit.NANOSECONDS.sleep(nextTurn - System.nanoTime());
        }
    }

    /** Sends what cannot wait for the next such heartbeat: progress, lines, and the claims that it does not cover. */
    void report() throws InterruptedException {
        while (true) {
            Thread.sleep(2 * TICK.toMillis());
            inGroups(due(Heartbeats::hasNews), Heartbeats::news, Duration.ZERO);
        }
    }

    /** Sluice takes the lines of a claim that it has dropped too. */
    private static boolean hasNews(Claim claim) {
        return (!claim.log.isEmpty() && !claim.settling)
                || (!claim.dropped() && (!claim.watched || !Objects.equals(claim.progress, claim.reported)));
    }

    private static Item news(Claim claim) {
        ObjectNode fields = Json.object();
        Claim.Progress progress = claim.progress;
        if (progress != null) {
            progress.addTo(fields);
        }
        List<JobLog.Line> lines = claim.log.unconfirmed();
        if (lines.isEmpty()) {
            return new Item(claim, fields, progress, 0);
        }
        fields.set("log", JobLog.toJson(lines));
        return new Item(claim, fields, progress, lines.get(lines.size() - 1).number());
    }

    private List<Claim> due(Predicate<Claim> wanted) {
        long now = System.nanoTime();
        return held.get().stream()
                .filter(claim -> now - claim.sinceNanos >= TICK.toNanos() && wanted.test(claim))
                .toList();
    }

    private void inGroups(List<Claim> claims, Function<Claim, Item> write, Duration wait) throws InterruptedException {
        var group = new ArrayList<Item>();
        int bytes = 0;
        try {
            for (Claim claim : claims) {
                Item item = write.apply(claim);
                if (group.size() == Claims.MOST_ITEMS || (!group.isEmpty() && bytes + item.json.length > GROUP_BYTES)) {
                    send(group, wait);
                    group.clear();
                    bytes = 0;
                }
                group.add(item);
                bytes += item.json.length;
            }
            if (!group.isEmpty()) {
                send(group, wait);
            }
        } catch (SluiceException e) {
            outage.failed(e);
        }
    }

    private void send(List<Item> group, Duration wait) throws InterruptedException {
        byte[] body = Outbox.body(Json.object().put("wait", wait.toString()), "items", group);
        // A connection that has gone silent is given up while there is time to try another.
        Duration timeout = wait.plusMillis(Math.max(lease.toMillis() / 3, 2000));
        try {
            JsonNode answer = connection.send(
                    connection.request("POST", PATH, body).timeout(timeout),
                    Connection.statuses("items", group.size()));
            outage.over();
            for (int i = 0; i < group.size(); i++) {
                heed(group.get(i).claim, answer.path("items").path(i));
            }
        } catch (SluiceException failure) {
            // Lines that are too much for a proxy are given up, or they would hold up all that follows.
            if (failure.status() != 413) {
                throw failure;
            }
        }
        group.forEach(Item::taken);
    }
}
