package dev.sluice.dashboard;

import static dev.sluice.quarkus.Calls.ask;
import static java.util.stream.Collectors.groupingBy;

import dev.sluice.core.Core;
import dev.sluice.dashboard.view.Checkup;
import dev.sluice.job.Counts;
import dev.sluice.job.QueueScope;
import dev.sluice.service.FullPlaces;
import dev.sluice.service.TroubledKeys;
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
        return of(ask(caller -> core.queues.all(caller, scope)), scope);
    }

    Uni<Checkup> of(String name) {
        return of(ask(caller -> core.queues.get(caller, name)).map(List::of), QueueScope.of(List.of(name)))
                .map(one -> one.get(0));
    }

    /** What fills those of these queues, and of their keys, that lack room. */
    Uni<List<FullPlaces.Cause>> causes(List<Checkup> queues) {
        return ask(caller -> core.fullPlaces.among(
                caller,
                queues.stream().map(Checkup::queue).toList(),
                queues.stream().flatMap(queue -> queue.firstFullKey().stream()).toList()));
    }

    private Uni<List<Checkup>> of(Uni<List<QueueView>> queues, QueueScope scope) {
        return Uni.combine()
                .all()
                .unis(
                        queues,
                        ask(core.troubledJobs::countRetrying),
                        ask(caller -> core.troubledKeys.within(caller, scope)))
                .with((all, retrying, keys) -> {
                    Map<String, List<TroubledKeys.Found>> byQueue =
                            keys.stream().collect(groupingBy(TroubledKeys.Found::queue));
                    return all.stream()
                            .map(queue -> new Checkup(
                                    queue,
                                    retrying.getOrDefault(queue.name(), Counts.NONE),
                                    byQueue.getOrDefault(queue.name(), List.of())))
                            .toList();
                });
    }
}
