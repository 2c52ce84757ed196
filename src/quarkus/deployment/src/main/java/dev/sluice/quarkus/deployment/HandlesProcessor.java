package dev.sluice.quarkus.deployment;

import dev.sluice.application.HandlerClasses;
import dev.sluice.client.Handles;
import dev.sluice.client.JobType;
import dev.sluice.client.NewJob;
import dev.sluice.client.Retry;
import dev.sluice.client.spi.HandlerMethod;
import io.quarkus.arc.deployment.AutoAddScopeBuildItem;
import io.quarkus.arc.deployment.BeanDiscoveryFinishedBuildItem;
import io.quarkus.arc.deployment.SyntheticBeanBuildItem;
import io.quarkus.arc.deployment.UnremovableBeanBuildItem;
import io.quarkus.arc.processor.BeanInfo;
import io.quarkus.arc.processor.BuiltinScope;
import io.quarkus.deployment.annotations.BuildProducer;
import io.quarkus.deployment.annotations.BuildStep;
import io.quarkus.deployment.annotations.ExecutionTime;
import io.quarkus.deployment.annotations.Record;
import io.quarkus.deployment.builditem.CombinedIndexBuildItem;
import io.quarkus.deployment.builditem.nativeimage.ReflectiveClassBuildItem;
import io.quarkus.deployment.builditem.nativeimage.ReflectiveHierarchyBuildItem;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jboss.jandex.ClassInfo;
import org.jboss.jandex.DotName;
import org.jboss.jandex.IndexView;
import org.jboss.jandex.MethodInfo;
import org.jboss.jandex.Type;

/** Finds the {@code @Handles} methods, fails the build for a wrong one, and opens what they take and give to reflection. */
class HandlesProcessor {
    private static final DotName HANDLES = DotName.createSimple(Handles.class);

    @BuildStep
    AutoAddScopeBuildItem makeBeans() {
        return AutoAddScopeBuildItem.builder()
                .containsAnnotations(HANDLES)
                .defaultScope(BuiltinScope.SINGLETON)
                .reason("it has a @Handles method")
                .build();
    }

    @BuildStep
    UnremovableBeanBuildItem keepBeans(CombinedIndexBuildItem combined) {
        Set<DotName> classes = withHandlers(combined.getIndex());
        return new UnremovableBeanBuildItem(bean -> isAmong(classes, bean));
    }

    @BuildStep
    @Record(ExecutionTime.STATIC_INIT)
    SyntheticBeanBuildItem findHandlers(
            CombinedIndexBuildItem combined,
            BeanDiscoveryFinishedBuildItem discovered,
            HandlerClasses.FromTheBuild recorder) {
        Set<DotName> marked = withHandlers(combined.getIndex());
        List<BeanInfo> beans = discovered.getBeans().stream()
                .filter(bean -> isAmong(marked, bean))
                .toList();
        // An alternative, such as a test's mock, is found by the class that it stands in for.
        List<Class<?>> classes = beans.stream()
                .filter(bean -> !bean.isAlternative()
                        || beans.stream()
                                .noneMatch(other ->
                                        !other.isAlternative() && load(other).isAssignableFrom(load(bean))))
                .<Class<?>>map(HandlesProcessor::load)
                .distinct()
                .toList();
        HandlerMethod.refuseDuplicates(classes.stream()
                .flatMap(type -> HandlerMethod.in(type).stream())
                .toList());

        return SyntheticBeanBuildItem.configure(HandlerClasses.class)
                .scope(Singleton.class)
                .supplier(recorder.of(new ArrayList<>(classes)))
                .done();
    }

    /** A handler's nested classes are there for the values of its steps, signals and checkpoints. */
    @BuildStep
    void reflection(
            CombinedIndexBuildItem combined,
            BuildProducer<ReflectiveClassBuildItem> classes,
            BuildProducer<ReflectiveHierarchyBuildItem> json) {
        IndexView index = combined.getIndex();
        List<Type> inputs = index.getAnnotations(JobType.class).stream()
                .map(marked -> SluiceProcessor.typeOf(marked.target().asClass().name()))
                .toList();
        if (inputs.isEmpty() && withHandlers(index).isEmpty()) {
            return;
        }
        Stream<Type> ofHandlers = methods(index)
                .flatMap(method -> Stream.concat(
                        Stream.concat(Stream.of(method.returnType()), method.parameterTypes().stream()),
                        SluiceProcessor.nestedIn(method.declaringClass())));
        Stream.concat(inputs.stream(), ofHandlers)
                .distinct()
                .forEach(type -> json.produce(SluiceProcessor.forJackson(type)));
        withHandlers(index)
                .forEach(name -> classes.produce(ReflectiveClassBuildItem.builder(name.toString())
                        .methods()
                        .build()));
    }

    /** The client writes the first two by a method of theirs, and starts a {@code Uni} by its method's name. */
    @BuildStep
    ReflectiveClassBuildItem client() {
        return ReflectiveClassBuildItem.builder(NewJob.class, Retry.class, Uni.class)
                .methods()
                .build();
    }

    private static Set<DotName> withHandlers(IndexView index) {
        return methods(index)
                .map(MethodInfo::declaringClass)
                .flatMap(owner -> Stream.concat(
                        Stream.of(owner),
                        (owner.isInterface()
                                        ? index.getAllKnownImplementations(owner.name())
                                        : index.getAllKnownSubclasses(owner.name()))
                                .stream()))
                .map(ClassInfo::name)
                .collect(Collectors.toSet());
    }

    private static Stream<MethodInfo> methods(IndexView index) {
        return index.getAnnotations(HANDLES).stream()
                .map(marked -> marked.target().asMethod());
    }

    private static boolean isAmong(Set<DotName> classes, BeanInfo bean) {
        return bean.getImplClazz() != null
                && classes.contains(bean.getImplClazz().name());
    }

    private static Class<?> load(BeanInfo bean) {
        try {
            return Class.forName(
                    bean.getImplClazz().name().toString(),
                    false,
                    Thread.currentThread().getContextClassLoader());
        } catch (ClassNotFoundException indexedButAbsent) {
            throw new IllegalStateException(indexedButAbsent);
        }
    }
}
