package dev.sluice.dashboard.view;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.service.view.Page;
import dev.sluice.worker.WorkerView;
import io.quarkus.qute.TemplateData;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A page of workers.
 *
 * @param unserved the types whose jobs wait for a worker that is not there
 */
@TemplateData
public record WorkerList(List<Concern> unserved, List<Row> workers, Pager pager) {

    @TemplateData
    public record Row(String id, String name, List<String> types, String queues, String running, Moment seen) {}

    public static WorkerList of(
            Page<WorkerView> page, @Nullable String cursor, Map<String, Long> unserved, Instant now) {
        return new WorkerList(
                Concern.ofTypes(unserved),
                page.items().stream()
                        .map(worker -> new Row(
                                HexFormat.of().formatHex(worker.name().getBytes(UTF_8)),
                                worker.name(),
                                worker.types(),
                                worker.queues() == null ? "All" : String.join(", ", worker.queues()),
                                Words.count(worker.running()),
                                Moment.of(worker.lastSeenAt(), now)))
                        .toList(),
                Pager.of("/workers", cursor, page.next()));
    }
}
