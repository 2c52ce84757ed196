package dev.sluice.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.client.NewJob;
import dev.sluice.client.Sluice;
import dev.sluice.client.SluiceException;
import dev.sluice.job.Refusal;
import dev.sluice.job.SetupException;
import dev.sluice.job.json.Json;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The settings {@code sluice.queues.NAME.*} and {@code sluice.schedules.NAME.*}. */
record Declarations(List<String> names, Function<String, @Nullable String> values) {
    private static final Section QUEUES = new Section(
            "queues",
            "capacity suspendedCapacity whenFull maxWait concurrency keyConcurrency keyCapacity rate keyRate order paused"
                    + " breaker.failures breaker.cooldown retention.succeeded retention.failed");
    private static final Section SCHEDULES = new Section("schedules", "cron zone type input queue");

    /** A name may hold dots, and a field may be spelled in any way that a framework allows. */
    private record Section(String name, List<String> fields, Pattern setting) {
        Section(String name, String fields) {
            this(name, List.of(fields.split(" ", -1)), pattern(name, List.of(fields.split(" ", -1))));
        }

        private static Pattern pattern(String name, List<String> fields) {
            String any = fields.stream()
                    .map(field -> "(" + field.replaceAll("\\.|(?=[A-Z])", "[-._]?") + ")")
                    .collect(Collectors.joining("|"));
            return Pattern.compile(
                    "sluice\\." + name + "[.\\[\"]+(.+?)[\\]\"]?\\.(?:" + any + ")", Pattern.CASE_INSENSITIVE);
        }
    }

    static boolean knows(String name) {
        return QUEUES.setting.matcher(name).matches()
                || SCHEDULES.setting.matcher(name).matches();
    }

    /** A schedule's job needs its queue. */
    void applyTo(Sluice sluice) {
        apply(QUEUES, (name, fields) -> sluice.queue(name, typed(fields)));
        apply(SCHEDULES, (name, fields) -> {
            JsonNode input = Json.read(fields.getOrDefault("input", "{}").getBytes(UTF_8), JsonNode.class, "input");
            NewJob job = NewJob.of(Refusal.required("type", fields.get("type")), input);
            String queue = fields.get("queue");
            sluice.schedule(
                    name,
                    Refusal.required("cron", fields.get("cron")),
                    ZoneId.of(fields.getOrDefault("zone", "UTC")),
                    queue == null ? job : job.queue(queue));
        });
    }

    private void apply(Section section, BiConsumer<String, Map<String, String>> declare) {
        read(section).forEach((name, fields) -> {
            try {
                declare.accept(name, fields);
            } catch (SluiceException | Refusal | DateTimeException mistake) {
                throw new SetupException("sluice." + section.name + "." + name + ": " + mistake.getMessage());
            }
        });
    }

    private Map<String, Map<String, String>> read(Section section) {
        Map<String, Map<String, String>> all = new TreeMap<>();
        for (String name : names) {
            Matcher parts = section.setting.matcher(name);
            String value = parts.matches() ? values.apply(name) : null;
            for (int i = 0; value != null && !value.isBlank() && i < section.fields.size(); i++) {
                if (parts.group(i + 2) != null) {
                    all.computeIfAbsent(parts.group(1), absent -> new HashMap<>())
                            .put(section.fields.get(i), value.strip());
                }
            }
        }
        return all;
    }

    /** As the API wants them: numbers and flags are no texts, and a dot leads into an object. */
    private static Map<String, Object> typed(Map<String, String> fields) {
        Map<String, Object> top = new HashMap<>();
        Map<String, Map<String, Object>> nested = new HashMap<>();
        fields.forEach((field, text) -> {
            String[] path = field.split("\\.", -1);
            Map<String, Object> parent =
                    path.length == 1 ? top : nested.computeIfAbsent(path[0], absent -> new HashMap<>());
            parent.put(path[path.length - 1], typed(text));
        });
        top.putAll(nested);
        return top;
    }

    private static Object typed(String text) {
        if (text.matches("-?\\d*\\.?\\d+")) {
            return new BigDecimal(text);
        }
        return text.matches("true|false") ? (Object) Boolean.valueOf(text) : text;
    }
}
