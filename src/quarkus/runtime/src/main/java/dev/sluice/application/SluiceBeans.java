package dev.sluice.application;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.client.ClientSluice;
import dev.sluice.client.Sluice;
import dev.sluice.client.spi.Traces;
import dev.sluice.consumer.ConsumerLimits;
import dev.sluice.core.Core;
import dev.sluice.embedded.Embedded;
import dev.sluice.embedded.Monitor;
import dev.sluice.embedded.Settings;
import dev.sluice.embedded.SluiceBuilder;
import dev.sluice.embedded.TestSluice;
import dev.sluice.job.SetupException;
import dev.sluice.quarkus.Handlers;
import io.quarkus.arc.Arc;
import io.quarkus.arc.DefaultBean;
import io.quarkus.arc.impl.LazyValue;
import io.smallrye.common.annotation.Identifier;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.inject.Any;
import jakarta.enterprise.inject.Disposes;
import jakarta.enterprise.inject.Instance;
import jakarta.enterprise.inject.Produces;
import jakarta.enterprise.inject.Typed;
import jakarta.inject.Singleton;
import java.util.function.Supplier;
import java.util.stream.StreamSupport;
import org.eclipse.microprofile.config.Config;

/** Opens Sluice as the application's settings say, and offers it as beans. */
@Singleton
class SluiceBeans {
    @Produces
    @Singleton
    @Typed(Settings.class)
    Settings settings(Config config) {
        return new Settings(
                StreamSupport.stream(config.getPropertyNames().spliterator(), false)
                        .toList(),
                name -> config.getOptionalValue(name, String.class).orElse(null));
    }

    @Produces
    @Singleton
    @Typed(ClientSluice.class)
    ClientSluice open(
            Settings settings,
            Databases databases,
            HandlerClasses classes,
            Handlers jobHandlers,
            Instance<Traces> traces,
            Instance<Monitor> monitors,
            @Identifier("sluice") Instance<ObjectMapper> mapper) {
        if (settings.url().isPresent() && !jobHandlers.all().isEmpty()) {
            throw new SetupException(
                    jobHandlers.all().get(0).bean().getClass().getName().replace("_ClientProxy", "")
                            + " is a JobHandler, which needs the engine in this process; with sluice.url, use @Handles");
        }
        SluiceBuilder builder = databases.addTo(new SluiceBuilder(settings)).types(jobHandlers.all());
        monitors.forEach(builder::monitor);
        mapper.forEach(builder::mapper);
        return builder.open(sluice -> {
            databases.connect(sluice);
            traces.forEach(sluice::traces);
            classes.all().forEach(type -> sluice.handle(type, bean(type)));
        });
    }

    /** A start that fails has no shutdown, and dev mode goes on in the same process. */
    void close(@Disposes ClientSluice opened) {
        opened.close();
    }

    /** A proxy, so that the beans which Sluice is made from can have it too. */
    @Produces
    @ApplicationScoped
    @DefaultBean
    Sluice sluice(ClientSluice opened) {
        return opened;
    }

    @Produces
    @Singleton
    @Typed(TestSluice.class)
    TestSluice forTests(ClientSluice opened) {
        if (opened instanceof TestSluice test) {
            return test;
        }
        throw new SetupException("a TestSluice needs the setting sluice.store=test");
    }

    /** Lambdas run in this process, and so need a core, wherever the stored jobs are. */
    @Produces
    @Singleton
    Core core(ClientSluice opened, Settings settings) {
        return opened instanceof Embedded embedded ? embedded.core() : new SluiceBuilder(settings).emptyCore();
    }

    @Produces
    @Singleton
    ConsumerLimits consumerLimits(Settings settings) {
        return new ConsumerLimits(
                settings.number("lanes.waiting", 1, 1_000_000).orElse(10_000),
                settings.number("lanes.compute", 1, 1_024)
                        .orElse(Runtime.getRuntime().availableProcessors()),
                settings.number("lanes.dedicated", 1, 10_000).orElse(16),
                settings.engine().producers().producers());
    }

    private static Supplier<?> bean(Class<?> type) {
        return new LazyValue<>(
                () -> Arc.container().select(type, Any.Literal.INSTANCE).get())::get;
    }
}
