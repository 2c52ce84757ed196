package dev.sluice.spring;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.client.ClientSluice;
import dev.sluice.client.Middleware;
import dev.sluice.embedded.Monitor;
import dev.sluice.embedded.Settings;
import dev.sluice.embedded.SluiceBuilder;
import java.util.Arrays;
import java.util.List;
import javax.sql.DataSource;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.SmartLifecycle;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.util.ClassUtils;

/** Opens Sluice as the settings say, runs its handlers while the application runs, and closes it with the last beans. */
final class SluiceLifecycle implements SmartLifecycle, DisposableBean {
    /** Below those of the web server, whose last requests may enqueue. */
    private static final int PHASE = DEFAULT_PHASE - 4096;

    private static final String MAPPER = "sluiceMapper";

    final ClientSluice sluice;

    private final ConfigurableApplicationContext context;
    private final HandlerBeans handlers;

    // Both guarded by this.
    private boolean wired;
    private boolean running;

    SluiceLifecycle(ConfigurableApplicationContext context) {
        this.context = context;
        handlers = new HandlerBeans(context.getBeanFactory());
        SluiceBuilder builder = new SluiceBuilder(settings(context.getEnvironment()))
                .dataSources(
                        context.getBeansOfType(DataSource.class),
                        context.getBeanProvider(DataSource.class).getIfUnique());
        context.getBeanProvider(Monitor.class).forEach(builder::monitor);
        if (context.containsBean(MAPPER)) {
            builder.mapper(context.getBean(MAPPER, ObjectMapper.class));
        }
        sluice = builder.open(this::connect);
    }

    /** It can be called again after a stop, as for a test's context that was paused. */
    @Override
    public synchronized void start() {
        if (!wired) {
            // The classes of some beans are known only now that they have been made.
            handlers.addTo(sluice);
            context.getBeanProvider(Middleware.class).orderedStream().forEach(sluice::middleware);
            wired = true;
        }
        sluice.start();
        running = true;
    }

    @Override
    public synchronized void stop() {
        sluice.stop();
        running = false;
    }

    @Override
    public synchronized boolean isRunning() {
        return running;
    }

    @Override
    public int getPhase() {
        return PHASE;
    }

    @Override
    public void destroy() {
        sluice.close();
    }

    String status() {
        return sluice.isAlive() && sluice.isReady() ? "UP" : "DOWN";
    }

    private void connect(ClientSluice opened) {
        if (has("org.springframework.transaction.support.TransactionSynchronizationManager")) {
            SpringTransaction.connect(opened);
        }
        if (has("io.micrometer.tracing.Tracer")) {
            opened.traces(new MicrometerTraces(context));
        } else if (has("io.opentelemetry.api.OpenTelemetry")) {
            opened.traces(AgentTraces.of(context));
        }
        if (has("org.springframework.web.context.request.RequestContextHolder")) {
            opened.middleware(AttemptScope::around);
        }
        handlers.addTo(opened);
    }

    private static boolean has(String type) {
        return ClassUtils.isPresent(type, SluiceLifecycle.class.getClassLoader());
    }

    private static Settings settings(ConfigurableEnvironment environment) {
        List<String> names = environment.getPropertySources().stream()
                .filter(EnumerablePropertySource.class::isInstance)
                .flatMap(source -> Arrays.stream(((EnumerablePropertySource<?>) source).getPropertyNames()))
                .toList();
        return new Settings(names, environment::getProperty);
    }
}
