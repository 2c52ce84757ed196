package dev.sluice.dashboard.view;

import dev.sluice.service.view.StepWindow;
import io.quarkus.qute.TemplateData;
import org.jspecify.annotations.Nullable;

/**
 * A job's child or parent, or the job that it is a replay of.
 *
 * @param state null if it has no page that the viewer can open
 * @param note its type, or why it has no such page
 */
@TemplateData
public record Kin(String id, @Nullable String state, String note) {

    static Kin of(String id, StepWindow window, Viewer viewer) {
        return of(id, window.relatives().get(id), viewer);
    }

    static Kin of(String id, StepWindow.@Nullable Relative job, Viewer viewer) {
        if (job == null) {
            return new Kin(id, null, viewer.queues().isAll() ? "deleted" : "deleted, or not in this token's queues");
        }
        return new Kin(id, job.state().label(), job.type());
    }
}
