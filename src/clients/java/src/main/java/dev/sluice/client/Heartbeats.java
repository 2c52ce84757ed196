package dev.sluice.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Keeps each claim alive until it is settled, and cancels those that are no longer held. */
final class Heartbeats {

    static final String PATH = "/v1/claims/heartbeat";

    /** A job that ends sooner than this never needs a heartbeat. */
    private static final Duration TICK = Duration.ofMillis(200);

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
            List<Claim> claims = due();
            claims.forEach(claim -> claim.watched = true);
            // With more than one group none waits, as it would hold up the others.
            inGroups(claims, claims.size() > Claims.MOST_ITEMS || outage.lasts() ? Duration.ZERO : wait, false);
            claims.forEach(claim -> claim.watched = false);
            TimeUnit.NANOSECONDS.sleep(nextTurn - System.nanoTime());
        }
    }

    /** Sends what cannot wait for the next such heartbeat: new progress, and the claims that it does not cover. */
    void report() throws InterruptedException {
        while (true) {
            Thread.sleep(2 * TICK.toMillis());
            List<Claim> news = due().stream()
                    .filter(claim -> !claim.watched || !Objects.equals(claim.progress, claim.reported))
                    .toList();
            inGroups(news, Duration.ZERO, true);
        }
    }

    private List<Claim> due() {
        long now = System.nanoTime();
        return held.get().stream()
                .filter(claim -> !claim.dropped() && now - claim.sinceNanos >= TICK.toNanos())
                .toList();
    }

    private void inGroups(List<Claim> claims, Duration wait, boolean withProgress) throws InterruptedException {
        try {
            for (int from = 0; from < claims.size(); from += Claims.MOST_ITEMS) {
                send(claims.subList(from, Math.min(from + Claims.MOST_ITEMS, claims.size())), wait, withProgress);
            }
        } catch (SluiceException e) {
            outage.failed(e);
        }
    }

    private void send(List<Claim> claims, Duration wait, boolean withProgress) throws InterruptedException {
        ObjectNode body = Json.object().put("wait", wait.toString());
        ArrayNode items = body.putArray("items");
        var onceTaken = new ArrayList<Runnable>();
        for (Claim claim : claims) {
            ObjectNode item = items.addObject().put("claim", claim.token);
            Claim.Progress progress = claim.progress;
            if (withProgress && progress != null) {
                progress.addTo(item);
                onceTaken.add(() -> claim.reported = progress);
            }
        }
        // A connection that has gone silent is given up while there is time to try another.
        Duration timeout = wait.plusMillis(Math.max(lease.toMillis() / 3, 2000));
        JsonNode answer = connection.send(
                connection.request("POST", PATH, Json.write(Json.MAPPER, body)).timeout(timeout),
                Connection.statuses("items", claims.size()));
        outage.over();
        onceTaken.forEach(Runnable::run);
        for (int i = 0; i < claims.size(); i++) {
            heed(claims.get(i), answer.path("items").path(i));
        }
    }
}
