package dev.sluice.client;

import static java.lang.System.Logger.Level.ERROR;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Queue;
import java.util.function.Consumer;

/**
 * Sends the outcomes that no claim carries, until Sluice has taken them. One outcome can spoil a whole call, as by its
 * size, so a group that fails is halved until the culprit holds up nothing else.
 */
final class Settlements {

    private final Connection connection;
    private final Consumer<Claim> forget;
    private final Outage outage = new Outage("report outcomes");

    // Both guarded by this, which is notified of each addition.
    private final Queue<Outcome> untried = new ArrayDeque<>();
    private final Queue<List<Outcome>> failed = new ArrayDeque<>();

    Settlements(Connection connection, Consumer<Claim> forget) {
        this.connection = connection;
        this.forget = forget;
    }

    synchronized void add(Collection<Outcome> outcomes) {
        untried.addAll(outcomes);
        notifyAll();
    }

    synchronized void resend(List<Outcome> group) {
        int half = group.size() / 2;
        if (half > 0) {
            failed.add(group.subList(0, half));
        }
        if (!group.isEmpty()) {
            failed.add(group.subList(half, group.size()));
        }
        notifyAll();
    }

    void answered(List<Outcome> group, JsonNode answers) {
        for (int i = 0; i < group.size(); i++) {
            if (answers.path(i).path("status").asText().equals("invalid")) {
                refused(group.get(i), answers.path(i).path("error").asText());
            } else {
                forget.accept(group.get(i).claim);
            }
        }
    }

    void send() throws InterruptedException {
        while (true) {
            List<Outcome> group = take();
            try {
                JsonNode answer = connection.send(
                        connection.request("POST", "/v1/claims/settle", Outcome.body(Json.object(), "items", group)),
                        Connection.statuses("items", group.size()));
                outage.over();
                answered(group, answer.path("items"));
            } catch (SluiceException e) {
                failed(group, e);
            }
        }
    }

    private synchronized List<Outcome> take() throws InterruptedException {
        while (untried.isEmpty() && failed.isEmpty()) {
            wait();
        }
        return untried.isEmpty() ? failed.remove() : Outcome.take(untried, Claims.MOST_ITEMS);
    }

    private void failed(List<Outcome> group, SluiceException failure) throws InterruptedException {
        if (failure.refused() && group.size() == 1) {
            refused(group.get(0), String.valueOf(failure.getMessage()));
            return;
        }
        var wanted = new ArrayList<Outcome>();
        for (Outcome outcome : group) {
            if (outcome.claim.dropped()) {
                forget.accept(outcome.claim);
            } else {
                wanted.add(outcome);
            }
        }
        resend(wanted);
        if (!failure.refused()) {
            Duration backoff = outage.failed(failure);
            Monitors.await(this, () -> !untried.isEmpty(), backoff);
        }
    }

    private void refused(Outcome outcome, String cause) {
        String error = "Sluice refused the outcome: " + cause;
        Worker.LOG.log(ERROR, "An attempt of " + outcome.claim + " failed. " + error);
        if (outcome.kind == Outcome.Kind.SUBSTITUTE) {
            forget.accept(outcome.claim);
        } else {
            add(List.of(outcome.substitute(error)));
        }
    }
}
