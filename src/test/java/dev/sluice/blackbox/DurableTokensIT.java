package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Json.assertFields;
import static dev.sluice.blackbox.harness.Json.ids;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.blackbox.harness.Claimer;
import dev.sluice.blackbox.harness.Client;
import dev.sluice.blackbox.harness.Json;
import dev.sluice.blackbox.harness.Service;
import dev.sluice.blackbox.harness.Stretch;
import dev.sluice.testkit.Store;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Durable functions and a token with every scope, but only for the queue {@code shop}. See also {@link ScopesIT}. */
@ParameterizedClass(name = "{0}")
@EnumSource(Store.class)
class DurableTokensIT {

    private static Service admin;

    private static Client shop;

    @Parameter
    Store store;

    @BeforeParameterizedClassInvocation
    static void start(Store store) {
        admin = Service.on(store)
                .with("sluice.token", "for-all")
                .with("sluice.tokens.shop.secret", "for-the-shop")
                .with("sluice.tokens.shop.scopes", "admin")
                .with("sluice.tokens.shop.queues", "shop")
                .start();
        shop = admin.withHeader("Authorization", "Bearer for-the-shop");
        Stream.of("queues/shop", "queues/payroll", "types/pay")
                .forEach(made -> admin.put("/v1/" + made, Map.of()).expect(200));
    }

    @AfterParameterizedClassInvocation
    static void stop() {
        admin.close();
    }

    @Test
    void anothersJobIsNeitherSignalledNorReadNorRetried() {
        Stretch theirs = begin(admin, job("payroll").put("unique", "march"));
        theirs.suspendUntil("go");

        shop.post("/v1/signals", Map.of("job", theirs.id(), "name", "go")).problem(403);
        for (String name : List.of("march", "unused")) {
            shop.post("/v1/signals", Map.of("unique", name, "queue", "payroll", "name", "go"))
                    .problem(403);
        }
        shop.post("/v1/signals", Map.of("unique", "march", "name", "go")).problem(403);
        shop.get("/v1/jobs/" + theirs.id() + "/steps").problem(403);
        shop.post("/v1/jobs/" + theirs.id() + "/retry", Map.of("from", "go")).problem(403);

        assertThat(admin.state(theirs.id())).isEqualTo("suspended");
    }

    @Test
    void anothersIdempotencyKeyIsNeitherShownNorInTheWay() {
        Stretch theirs = begin(admin, job("payroll"));
        Stretch ours = begin(shop, job("shop"));
        admin.withHeader("Idempotency-Key", "approval-7").signal(theirs.id(), "go", 1);
        Client keyed = shop.withHeader("Idempotency-Key", "approval-7");

        keyed.signal(ours.id(), "go", 2);
        keyed.signal(ours.id(), "go", 2);

        assertFields(ours.await("go"), "{value: {name: 'go', value: 2}}");
        assertFields(ours.await("go#2"), "{state: 'waiting'}");
        assertThat(shop.steps(ours.id())).hasSize(2);
    }

    @Test
    void anothersClaimIsLost() {
        Stretch theirs = begin(admin, job("payroll"));
        theirs.await("go");
        Stretch borrowed = theirs.through(new Claimer(shop, "packer", "pay"));

        assertFields(borrowed.step("charge", 1), "{status: 'lost'}");
        assertThat(borrowed.worker().settle(borrowed.suspension("go"))).isEqualTo("lost");

        assertThat(admin.timeline(theirs.id())).containsExactly("wait go waiting");
    }

    @Test
    void childStaysWithinTheTokensQueues() {
        Stretch theirs = begin(admin, job("payroll"));
        theirs.succeed("a salary");
        Stretch ours = begin(shop, job("shop"));
        List<JsonNode> before = admin.list("/v1/jobs");

        assertFields(ours.start("a", job("payroll")), "{state: 'failed', value: null}");
        assertFields(ours.start("b", job("shop").without("queue")), "{state: 'failed', value: null}");
        assertFields(ours.join("c", theirs.id()), "{state: 'failed', value: null}");

        assertThat(ids(admin.list("/v1/jobs"))).isEqualTo(ids(before));
        assertThat(shop.state(ours.child("d", job("shop").put("delay", "1h")))).isEqualTo("scheduled");
    }

    private static ObjectNode job(String queue) {
        return Json.job("pay", 0).put("queue", queue);
    }

    private static Stretch begin(Client caller, ObjectNode job) {
        return Stretch.next(new Claimer(caller, "by-hand", "pay"), caller.submit(job));
    }
}
