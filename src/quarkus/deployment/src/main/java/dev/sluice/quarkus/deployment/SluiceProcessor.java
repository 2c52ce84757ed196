package dev.sluice.quarkus.deployment;

import dev.sluice.job.JobHandler;
import dev.sluice.job.json.JsonShape;
import io.quarkus.arc.deployment.ExcludedTypeBuildItem;
import io.quarkus.arc.deployment.IgnoreSplitPackageBuildItem;
import io.quarkus.deployment.Capabilities;
import io.quarkus.deployment.Capability;
import io.quarkus.deployment.IsTest;
import io.quarkus.deployment.annotations.BuildProducer;
import io.quarkus.deployment.annotations.BuildStep;
import io.quarkus.deployment.builditem.CombinedIndexBuildItem;
import io.quarkus.deployment.builditem.ExtensionSslNativeSupportBuildItem;
import io.quarkus.deployment.builditem.FeatureBuildItem;
import io.quarkus.deployment.builditem.IndexDependencyBuildItem;
import io.quarkus.deployment.builditem.RunTimeConfigurationDefaultBuildItem;
import io.quarkus.deployment.builditem.nativeimage.NativeImageResourcePatternsBuildItem;
import io.quarkus.deployment.builditem.nativeimage.ReflectiveHierarchyBuildItem;
import io.quarkus.deployment.metrics.MetricsCapabilityBuildItem;
import io.quarkus.deployment.pkg.builditem.OutputTargetBuildItem;
import io.quarkus.deployment.util.JandexUtil;
import io.quarkus.runtime.metrics.MetricsFactory;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jboss.jandex.ClassInfo;
import org.jboss.jandex.DotName;
import org.jboss.jandex.IndexView;
import org.jboss.jandex.Type;

/** Adds Sluice's beans to an application, and tells a native image what the core and the handlers need. */
class SluiceProcessor {
    private static final DotName HANDLER = DotName.createSimple(JobHandler.class);

    @BuildStep
    FeatureBuildItem feature() {
        return new FeatureBuildItem("sluice");
    }

    @BuildStep
    List<IndexDependencyBuildItem> index() {
        return List.of(
                new IndexDependencyBuildItem("dev.sluice", "sluice-core"),
                new IndexDependencyBuildItem("dev.sluice", "sluice-quarkus"));
    }

    /** Handlers import all that they need from there, though the core cannot hold what speaks of {@code Uni}. */
    @BuildStep
    IgnoreSplitPackageBuildItem vocabulary() {
        return new IgnoreSplitPackageBuildItem(List.of(JobHandler.class.getPackageName()));
    }

    @BuildStep
    void leaveOutWhatTheApplicationLacks(
            Capabilities capabilities,
            Optional<MetricsCapabilityBuildItem> metrics,
            BuildProducer<ExcludedTypeBuildItem> excluded) {
        if (capabilities.isMissing(Capability.SMALLRYE_HEALTH)) {
            excluded.produce(new ExcludedTypeBuildItem("dev.sluice.application.HealthChecks"));
        }
        if (metrics.filter(found -> found.metricsSupported(MetricsFactory.MICROMETER))
                .isEmpty()) {
            excluded.produce(new ExcludedTypeBuildItem("dev.sluice.application.Meters"));
        }
        if (capabilities.isMissing(Capability.OPENTELEMETRY_TRACER)) {
            excluded.produce(new ExcludedTypeBuildItem("dev.sluice.application.Spans"));
        }
    }

    /** Opens to Jackson the core's JSON, and each handler's input, result and nested classes, with all that those hold. */
    @BuildStep
    List<ReflectiveHierarchyBuildItem> json(CombinedIndexBuildItem combined) {
        IndexView index = combined.getIndex();
        Stream<Type> ofCore = index.getAnnotations(JsonShape.class).stream()
                .map(marked -> marked.target().asClass())
                .flatMap(shape -> Stream.concat(Stream.of(typeOf(shape.name())), nestedIn(shape)));
        Stream<Type> ofHandlers = index.getAllKnownImplementations(HANDLER).stream()
                .flatMap(handler -> Stream.concat(
                        JandexUtil.resolveTypeParameters(handler.name(), HANDLER, index).stream(), nestedIn(handler)));
        return Stream.concat(ofCore, ofHandlers)
                .map(SluiceProcessor::forJackson)
                .toList();
    }

    @BuildStep
    NativeImageResourcePatternsBuildItem migrations() {
        return NativeImageResourcePatternsBuildItem.builder()
                .includeGlobs("db/sqlite/*", "db/postgres/*")
                .build();
    }

    /** Tests leave the jobs of dev mode alone, and can run beside it. */
    @BuildStep(onlyIf = IsTest.class)
    RunTimeConfigurationDefaultBuildItem testsFolder(OutputTargetBuildItem target) {
        return new RunTimeConfigurationDefaultBuildItem(
                "sluice.data-dir",
                target.getOutputDirectory().resolve("sluice-data").toString());
    }

    /** A server that sluice.url names may have TLS. */
    @BuildStep
    ExtensionSslNativeSupportBuildItem tls() {
        return new ExtensionSslNativeSupportBuildItem("sluice");
    }

    static ReflectiveHierarchyBuildItem forJackson(Type type) {
        return ReflectiveHierarchyBuildItem.builder(type)
                .source(SluiceProcessor.class.getSimpleName())
                .build();
    }

    static Stream<Type> nestedIn(ClassInfo outer) {
        return outer.memberClasses().stream().map(SluiceProcessor::typeOf);
    }

    static Type typeOf(DotName name) {
        return Type.create(name, Type.Kind.CLASS);
    }
}
