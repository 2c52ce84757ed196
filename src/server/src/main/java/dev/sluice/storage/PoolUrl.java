package dev.sluice.storage;

import io.smallrye.config.ConfigSourceInterceptor;
import io.smallrye.config.ConfigSourceInterceptorContext;
import io.smallrye.config.ConfigValue;
import org.jspecify.annotations.Nullable;

/** Gives Quarkus's pool the {@link PostgresUrl} in the driver's form. One that has no such form stops the start later. */
public final class PoolUrl implements ConfigSourceInterceptor {
    private static final String NAME = "quarkus.datasource.sluice-postgres.jdbc.url";

    private static final long serialVersionUID = 1;

    @Override
    public @Nullable ConfigValue getValue(ConfigSourceInterceptorContext context, String name) {
        ConfigValue value = context.proceed(name);
        if (!name.equals(NAME) || value == null || value.getValue() == null) {
            return value;
        }
        return PostgresUrl.toJdbc(value.getValue()).map(value::withValue).orElse(value);
    }
}
