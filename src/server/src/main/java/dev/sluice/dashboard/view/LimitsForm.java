package dev.sluice.dashboard.view;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.job.json.Json;
import dev.sluice.service.request.QueueRequest;
import dev.sluice.service.view.QueueView;
import io.quarkus.qute.TemplateData;
import jakarta.ws.rs.core.MultivaluedMap;
import java.util.Arrays;
import java.util.List;

/**
 * A queue's limits as a form. Beside each field it sends what that held at first, so that saving changes only what was
 * edited, whatever else has changed meanwhile.
 */
@TemplateData
public record LimitsForm(String name, List<Field> fields) {

    @TemplateData
    public record Field(Limit limit, String value) {}

    public static LimitsForm of(QueueView queue) {
        JsonNode settings = Json.MAPPER.valueToTree(queue);
        return new LimitsForm(
                queue.name(),
                Arrays.stream(Limit.values())
                        .map(limit -> new Field(limit, limit.shown(settings)))
                        .toList());
    }

    /** The settings with the edits of a form that was sent. */
    public static QueueRequest edited(QueueRequest current, MultivaluedMap<String, String> form) {
        ObjectNode settings = Json.MAPPER.valueToTree(current);
        for (Limit limit : Limit.values()) {
            if (isEdited(limit, form)) {
                limit.set(settings, form.getFirst(limit.field()));
            }
        }
        // An empty count turns the breaker off. But a cooldown that has just been entered asks for one, as in the API.
        boolean asksForBreaker = isEdited(Limit.BREAKER_COOLDOWN, form)
                && settings.path("breaker").has("cooldown");
        if (!settings.path("breaker").has("failures") && !asksForBreaker) {
            settings.remove("breaker");
        }
        return Json.read(Json.write(settings).bytes(), QueueRequest.class);
    }

    /** It spells out the breaker, since a half that was left empty has taken its default. */
    public static String saved(QueueView queue) {
        QueueRequest.Breaker breaker = queue.breaker();
        return "Saved the limits of " + queue.name() + "."
                + (breaker == null
                        ? ""
                        : " A key's breaker opens for " + breaker.cooldown() + " after "
                                + Words.count(requireNonNull(breaker.failures()), "failure.", "failures in a row."));
    }

    private static boolean isEdited(Limit limit, MultivaluedMap<String, String> form) {
        String typed = form.getFirst(limit.field());
        return typed != null && !typed.equals(form.getFirst("was." + limit.field()));
    }
}
