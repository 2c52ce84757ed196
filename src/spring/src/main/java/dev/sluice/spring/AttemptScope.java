package dev.sluice.spring;

import dev.sluice.client.Job;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.web.context.request.AbstractRequestAttributes;
import org.springframework.web.context.request.RequestContextHolder;

/** Gives each attempt its own request-scoped beans. It has no session. */
final class AttemptScope extends AbstractRequestAttributes {
    private final Map<String, Object> attributes = new ConcurrentHashMap<>();

    static @Nullable Object around(Job<?> job, Callable<@Nullable Object> next) throws Exception {
        AttemptScope scope = new AttemptScope();
        RequestContextHolder.setRequestAttributes(scope);
        try {
            return next.call();
        } finally {
            try {
                scope.requestCompleted();
            } finally {
                RequestContextHolder.resetRequestAttributes();
            }
        }
    }

    @Override
    public @Nullable Object getAttribute(String name, int scope) {
        return scope == SCOPE_REQUEST ? attributes.get(name) : null;
    }

    @Override
    public void setAttribute(String name, Object value, int scope) {
        if (scope != SCOPE_REQUEST) {
            throw noSession();
        }
        attributes.put(name, value);
    }

    @Override
    public void removeAttribute(String name, int scope) {
        attributes.remove(name);
        removeRequestDestructionCallback(name);
    }

    @Override
    public String[] getAttributeNames(int scope) {
        return scope == SCOPE_REQUEST ? attributes.keySet().toArray(String[]::new) : new String[0];
    }

    @Override
    public void registerDestructionCallback(String name, Runnable callback, int scope) {
        registerRequestDestructionCallback(name, callback);
    }

    @Override
    public @Nullable Object resolveReference(String key) {
        return null;
    }

    @Override
    public String getSessionId() {
        throw noSession();
    }

    @Override
    public Object getSessionMutex() {
        throw noSession();
    }

    @Override
    protected void updateAccessedSessionAttributes() {}

    private static IllegalStateException noSession() {
        return new IllegalStateException("a job has no HTTP session");
    }
}
