package dev.sluice.dashboard;

import dev.sluice.dashboard.view.Checkup;
import dev.sluice.job.QueueScope;
import dev.sluice.queue.Queues;
import dev.sluice.queue.view.QueueView;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;

/** Reads what tells whether queues are well. */
@Singleton
class Checkups {
    private final Queues queues;

    Checkups(Queues queues) {
        this.queues = queues;
    }

    Uni<List<Checkup>> all(QueueScope scope) {
        return Uni.combine()
                .all()
                .unis(queues.all(scope), queues.retrying())
                .with((all, retrying) ->
                        all.stream().map(queue -> checkup(queue, retrying)).toList());
    }

    Uni<Checkup> of(String name) {
        return Uni.combine().all().unis(queues.get(name), queues.retrying()).with(Checkups::checkup);
    }

    private static Checkup checkup(QueueView queue, Map<String, Long> retrying) {
        return new Checkup(queue, retrying.getOrDefault(queue.name(), 0L));
    }
}
