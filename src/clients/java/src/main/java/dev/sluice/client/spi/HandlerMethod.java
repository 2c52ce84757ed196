package dev.sluice.client.spi;

import dev.sluice.client.Handles;
import dev.sluice.client.Job;
import dev.sluice.client.JobType;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A method that is marked {@link Handles}. Every mistake in one is an {@link IllegalArgumentException} that names its class.
 *
 * @param owner the class of the objects that it is called on
 */
public record HandlerMethod(Class<?> owner, Method method, Class<?> input) {
    /** Those that a class declares or inherits. */
    public static List<HandlerMethod> in(Class<?> owner) {
        Set<List<Object>> signatures = new HashSet<>();
        Stream<Method> declared = Stream.<Class<?>>iterate(owner, Objects::nonNull, Class::getSuperclass)
                .flatMap(type -> Arrays.stream(type.getDeclaredMethods()));
        return Stream.concat(declared, Arrays.stream(owner.getMethods()))
                .filter(method -> method.isAnnotationPresent(Handles.class) && !method.isBridge())
                .filter(method -> signatures.add(List.of(method.getName(), List.of(method.getParameterTypes()))))
                .map(method -> of(owner, method))
                .toList();
    }

    public static void refuseDuplicates(Collection<HandlerMethod> all) {
        Map<String, HandlerMethod> byType = new HashMap<>();
        for (HandlerMethod handler : all) {
            HandlerMethod other = byType.put(handler.type(), handler);
            if (other != null) {
                throw new IllegalArgumentException(
                        "the job type \"" + handler.type() + "\" has two handlers: " + other + " and " + handler);
            }
        }
    }

    public String type() {
        return input.getAnnotation(JobType.class).value();
    }

    public int concurrency() {
        return method.getAnnotation(Handles.class).concurrency();
    }

    public @Nullable Object call(Object target, Job<?> job) throws Exception {
        Object[] arguments = Arrays.stream(method.getParameterTypes())
                .map(type -> type == Job.class ? job : job.input())
                .toArray();
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException wrapped) {
            if (wrapped.getCause() instanceof Error error) {
                throw error;
            }
            throw wrapped.getCause() instanceof Exception thrown ? thrown : wrapped;
        }
    }

    @Override
    public String toString() {
        return owner.getName() + "." + method.getName();
    }

    private static HandlerMethod of(Class<?> owner, Method method) {
        List<Class<?>> inputs = Arrays.stream(method.getGenericParameterTypes())
                .<Class<?>>map(HandlerMethod::inputIn)
                .filter(type -> type != Job.class)
                .distinct()
                .toList();
        HandlerMethod handler = new HandlerMethod(owner, method, inputs.isEmpty() ? Void.class : inputs.get(0));
        handler.require(
                inputs.size() == 1 && method.getParameterCount() <= 2,
                "must take one input, and may also take its Job");
        handler.require(
                handler.input.isAnnotationPresent(JobType.class),
                "takes a " + handler.input.getName() + ", which lacks @JobType");
        handler.require(
                handler.type().matches("\\p{Alnum}[\\w.-]{0,63}"),
                "takes a " + handler.input.getName()
                        + ", whose @JobType must be 1 to 64 letters, digits, dots, hyphens or underscores");
        // A framework's proxy would not pass on the call of either.
        handler.require(
                (method.getModifiers() & (Modifier.PRIVATE | Modifier.STATIC)) == 0, "must not be private or static");
        handler.require(handler.concurrency() >= 0, "must not have a negative concurrency");
        method.setAccessible(true);
        return handler;
    }

    /** That of a {@code Job<Resize>} is {@code Resize}; a {@code Job<?>} stands for itself. */
    private static Class<?> inputIn(Type parameter) {
        if (parameter instanceof ParameterizedType generic) {
            return generic.getRawType() == Job.class && generic.getActualTypeArguments()[0] instanceof Class<?> input
                    ? input
                    : (Class<?>) generic.getRawType();
        }
        return parameter instanceof Class<?> plain ? plain : Object.class;
    }

    private void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new IllegalArgumentException("the @Handles method " + this + " " + otherwise);
        }
    }
}
