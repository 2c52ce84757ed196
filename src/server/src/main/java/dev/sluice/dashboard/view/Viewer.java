package dev.sluice.dashboard.view;

import dev.sluice.access.AccessToken;
import dev.sluice.access.Scope;
import dev.sluice.job.QueueScope;
import java.util.List;

/** What the token that a page is drawn for may see and do, so that it is not offered what it would be refused. */
public record Viewer(QueueScope queues, boolean maySubmit, boolean mayOperate) {

    public static Viewer of(AccessToken token) {
        return new Viewer(
                QueueScope.of(token.queues()),
                token.hasAny(List.of(Scope.SUBMIT)),
                token.hasAny(List.of(Scope.OPERATE)));
    }
}
