package dev.sluice.blackbox;

import static dev.sluice.testkit.Waits.eventually;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.blackbox.harness.Reply;
import dev.sluice.blackbox.harness.Stretch;
import java.util.Map;

/** Runs durable functions by hand. A job is submitted at one replica, and begun and resumed at the other. */
abstract class WithSteps extends WithWorkers {

    static final String WAITING = "{status: 'held', state: 'waiting'}";
    static final String SUCCEEDED = "{status: 'held', state: 'succeeded'}";

    Stretch begin() {
        return begin(work());
    }

    Stretch begin(ObjectNode job) {
        return next(service.submit(job));
    }

    /** Claims the next job, which must be this one. */
    Stretch next(String id) {
        return Stretch.next(other, id);
    }

    /** Gives the id of a job that is suspended until the signal {@code go}. */
    String suspended(ObjectNode job) {
        Stretch run = begin(job);
        run.suspendUntil("go");
        return run.id();
    }

    /** Sends such a job its signal, and runs it to its end. */
    void wakeAndFinish(String id) {
        service.signal(id, "go", 1);
        next(id).succeed(1);
    }

    Reply cancel(String id) {
        return service.post("/v1/jobs/" + id + "/cancel");
    }

    Reply retry(String id) {
        return service.post("/v1/jobs/" + id + "/retry");
    }

    Reply retry(String id, String from) {
        return service.post("/v1/jobs/" + id + "/retry", Map.of("from", from));
    }

    void awaitGone(String id) {
        eventually().until(() -> service.get("/v1/jobs/" + id).status() == 404);
    }
}
