package dev.sluice.client;

import org.jspecify.annotations.Nullable;

/**
 * Unwinds a handler that is to go no further, as when its job is suspended. It is an Error so that {@code catch
 * (Exception e)}, in a handler or in middleware, does not take it for a failure. Let it pass.
 */
public final class RunEnded extends Error {

    RunEnded(String why, @Nullable Throwable cause) {
        super(why, cause, false, false);
    }

    static RunEnded toldToGiveUp() {
        return new RunEnded("the handler was told to give up", null);
    }
}
