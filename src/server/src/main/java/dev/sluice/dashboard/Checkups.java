package dev.sluice.dashboard;

import static dev.sluice.quarkus.Calls.ask;

import dev.sluice.core.Core;
import dev.sluice.dashboard.view.Checkup;
import dev.sluice.job.QueueScope;
import dev.sluice.service.view.QueueView;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;

/** Reads what tells whether queues are well. */
@Singleton
class Checkups {
    private final Core core;

    Checkups(Core core) {
        this.core = core;
    }

    Uni<List<Checkup>> all(QueueScope scope) {
        return Uni.combine()
                .all()
                .unis(ask(caller -> core.queues.all(caller, scope)), ask(caller -> core.queues.retrying(caller)))
                .with((all, retrying) ->
                        all.stream().map(queue -> checkup(queue, retrying)).toList());
    }

    Uni<Checkup> of(String name) {
        return Uni.combine()
                .all()
                .unis(ask(caller -> core.queues.get(caller, name)), ask(caller -> core.queues.retrying(caller)))
                .with(Checkups::checkup);
    }

    private static Checkup checkup(QueueView queue, Map<String, Long> retrying) {
        return new Checkup(queue, retrying.getOrDefault(queue.name(), 0L));
    }
}
