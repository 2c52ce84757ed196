package dev.sluice.access;

import dev.sluice.job.QueueScope;
import dev.sluice.job.Refusal;
import io.vertx.ext.web.RoutingContext;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A caller, as the settings describe it.
 *
 * @param queues the only queues that it sees and touches, or null for all
 */
public record AccessToken(
        String name,
        String secret,
        Set<Scope> scopes,
        @Nullable Set<String> queues) {
    /** Every caller of a service that has no tokens. */
    public static final AccessToken ANYONE = admin("", "");

    private static final String KEY = AccessToken.class.getName();

    static AccessToken admin(String name, String secret) {
        return new AccessToken(name, secret, Set.of(Scope.ADMIN), null);
    }

    /** The token that a request was let in with. */
    public static AccessToken of(RoutingContext request) {
        return Objects.requireNonNull(request.get(KEY), "the request was let in without a token");
    }

    /** The queues that the caller of a request may see and touch. */
    public static QueueScope queuesOf(RoutingContext request) {
        return QueueScope.of(of(request).queues());
    }

    public void letIn(RoutingContext request) {
        request.put(KEY, this);
    }

    public boolean hasAny(Collection<Scope> wanted) {
        return scopes.contains(Scope.ADMIN) || !Collections.disjoint(scopes, wanted);
    }

    /** Refuses a caller that has none of these. */
    public void require(List<Scope> wanted) {
        if (!hasAny(wanted)) {
            String names = wanted.stream().map(Scope::toString).collect(Collectors.joining(" or "));
            throw new Refusal(Refusal.Reason.FORBIDDEN, "the token " + this + " lacks the scope " + names);
        }
    }

    /** The name alone, so that no message can hold the secret. */
    @Override
    public String toString() {
        return name;
    }
}
