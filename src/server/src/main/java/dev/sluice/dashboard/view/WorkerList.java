package dev.sluice.dashboard.view;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.service.view.Page;
import dev.sluice.worker.WorkerView;
import dev.sluice.worker.Workers;
import dev.sluice.worker.Workers.Unserved;
import io.quarkus.qute.TemplateData;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A page of workers.
 *
 * @param type the one that they all ask for, or null
 * @param unserved the types whose jobs wait for a worker that is not there
 */
@TemplateData
public record WorkerList(@Nullable String type, List<Concern> unserved, List<Row> workers, Pager pager) {

    /** A silent worker has no job and has stopped calling, so it serves nothing. It stays listed for a while. */
    @TemplateData
    public record Row(
            String id, String name, List<String> types, String queues, String running, Moment seen, boolean silent) {}

    public static WorkerList of(
            @Nullable String type,
            Page<WorkerView> page,
            @Nullable String cursor,
            List<Unserved> unserved,
            Instant now) {
        return new WorkerList(
                type,
                Concern.ofTypes(unserved.stream()
                        .filter(some -> type == null || some.type().equals(type))
                        .toList()),
                page.items().stream()
                        .map(worker -> new Row(
                                HexFormat.of().formatHex(worker.name().getBytes(UTF_8)),
                                worker.name(),
                                worker.types(),
                                worker.queues() == null ? "All" : String.join(", ", worker.queues()),
                                Words.count(worker.running()),
                                Moment.of(worker.lastSeenAt(), now),
                                worker.running() == 0
                                        && worker.lastSeenAt()
                                                .plus(Workers.SERVES_FOR)
                                                .isBefore(now)))
                        .toList(),
                Pager.of(Link.to("/workers").with("type", type).href(), cursor, page.next()));
    }
}
