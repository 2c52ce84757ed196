package dev.sluice.spring;

import dev.sluice.client.ClientSluice;
import dev.sluice.client.Handles;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.autoproxy.AutoProxyUtils;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** Finds the beans that have {@link Handles} methods, without making any. They are called through their proxies. */
final class HandlerBeans {
    private final ConfigurableListableBeanFactory beans;
    private final Set<String> added = new HashSet<>();

    HandlerBeans(ConfigurableListableBeanFactory beans) {
        this.beans = beans;
    }

    /** Those that it has not added before. */
    void addTo(ClientSluice sluice) {
        for (String name : beans.getBeanNamesForType(Object.class, true, false)) {
            Class<?> target = ScopedProxyUtils.isScopedTarget(name) ? null : targetOf(name);
            if (target != null && added.add(name)) {
                sluice.handle(target, () -> beans.getBean(name));
            }
            if (target != null && beans.containsSingleton(name) && !target.isInstance(beans.getBean(name))) {
                throw new IllegalArgumentException("the @Handles methods of " + target.getName()
                        + " are hidden by a proxy of its interfaces; set spring.aop.proxy-target-class=true");
            }
        }
    }

    /** Null unless it has such a method. */
    private @Nullable Class<?> targetOf(String name) {
        try {
            Class<?> type = AutoProxyUtils.determineTargetClass(beans, name);
            Class<?> own = type == null ? Object.class : ClassUtils.getUserClass(type);
            return Stream.of(ReflectionUtils.getAllDeclaredMethods(own))
                            .anyMatch(method -> method.isAnnotationPresent(Handles.class))
                    ? own
                    : null;
        } catch (IllegalStateException | LinkageError unreadable) {
            // A library's bean may have methods whose types are not on the class path.
            return null;
        }
    }
}
