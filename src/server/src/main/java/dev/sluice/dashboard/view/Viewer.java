package dev.sluice.dashboard.view;

import dev.sluice.access.AccessToken;
import dev.sluice.access.Scope;
import dev.sluice.job.QueueScope;
import dev.sluice.store.StoredQueue;
import io.quarkus.qute.TemplateData;
import io.vertx.ext.web.RoutingContext;
import java.util.List;

/** What the token that a page is drawn for may see and do, so that it is not offered what it would be refused. */
@TemplateData
public record Viewer(QueueScope queues, boolean mayRead, boolean maySubmit, boolean mayOperate, boolean mayAdminister) {

    public boolean seesDefaultQueue() {
        return queues.allows(StoredQueue.DEFAULT.name());
    }

    public static Viewer of(RoutingContext request) {
        return of(AccessToken.of(request));
    }

    public static Viewer of(AccessToken token) {
        return new Viewer(
                QueueScope.of(token.queues()),
                token.hasAny(List.of(Scope.READ)),
                token.hasAny(List.of(Scope.SUBMIT)),
                token.hasAny(List.of(Scope.OPERATE)),
                token.hasAny(List.of(Scope.ADMIN)));
    }
}
