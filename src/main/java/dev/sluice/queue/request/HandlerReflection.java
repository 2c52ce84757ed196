package dev.sluice.queue.request;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.type.TypeFactory;
import dev.sluice.job.JobHandler;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.graalvm.nativeimage.hosted.Feature;
import org.graalvm.nativeimage.hosted.RuntimeReflection;
import org.jspecify.annotations.Nullable;

/**
 * Runs while a native image is built. It opens every handler's input and result, and all that they hold, to Jackson, so
 * that a new job type needs no registration.
 */
public final class HandlerReflection implements Feature {
    private final TypeFactory types = TypeFactory.defaultInstance();
    private final Set<JavaType> seen = ConcurrentHashMap.newKeySet();

    @Override
    public void beforeAnalysis(BeforeAnalysisAccess access) {
        access.registerSubtypeReachabilityHandler(
                (during, handler) -> Arrays.stream(
                                types.findTypeParameters(types.constructType(handler), JobHandler.class))
                        .forEach(this::open),
                JobHandler.class);
    }

    private void open(@Nullable JavaType type) {
        if (type == null || !seen.add(type)) {
            return;
        }
        open(type.getContentType());
        type.getBindings().getTypeParameters().forEach(this::open);
        Class<?> raw = type.getRawClass();
        if (raw.isPrimitive() || raw.isArray()) {
            RuntimeReflection.register(raw);
        } else if (!raw.getName().startsWith("java.")) {
            openMembers(type, raw);
        }
    }

    private void openMembers(JavaType type, Class<?> raw) {
        RuntimeReflection.register(raw);
        RuntimeReflection.registerAllRecordComponents(raw);
        RuntimeReflection.register(raw.getDeclaredConstructors());
        RuntimeReflection.register(raw.getDeclaredMethods());
        RuntimeReflection.register(raw.getDeclaredFields());
        for (Field field : raw.getDeclaredFields()) {
            if (!Modifier.isStatic(field.getModifiers())) {
                open(types.resolveMemberType(field.getGenericType(), type.getBindings()));
            }
        }
        for (Method getter : raw.getDeclaredMethods()) {
            if (getter.getParameterCount() == 0 && getter.getName().startsWith("get")) {
                open(types.resolveMemberType(getter.getGenericReturnType(), type.getBindings()));
            }
        }
        open(type.getSuperClass());
        if (raw.isSealed()) {
            Arrays.stream(raw.getPermittedSubclasses())
                    .map(types::constructType)
                    .forEach(this::open);
        }
    }
}
