package dev.sluice.embedded;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.client.Client;
import dev.sluice.client.ClientSluice;
import dev.sluice.client.spi.Transport;
import dev.sluice.core.Core;
import dev.sluice.embedded.Settings.Store;
import dev.sluice.job.SetupException;
import dev.sluice.service.QueueObserver;
import dev.sluice.service.Tracing;
import dev.sluice.service.request.BuiltInType;
import dev.sluice.store.JobStore;
import dev.sluice.store.memory.MemoryStore;
import dev.sluice.store.sql.OutboxWriter;
import dev.sluice.store.sql.SqlStore;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import javax.sql.DataSource;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Opens the Sluice that the settings ask for: over a server, the application's PostgreSQL, a folder, or memory. */
public final class SluiceBuilder {
    private static final Logger LOG = Logger.getLogger(SluiceBuilder.class);

    final Settings settings;

    private final List<BuiltInType> types = new ArrayList<>(ServerType.ALL);
    private final List<Monitor> monitors = new ArrayList<>();
    private Map<String, DataSource> dataSources = Map.of();
    private @Nullable ObjectMapper mapper;

    public SluiceBuilder(Settings settings) {
        this.settings = settings;
    }

    public SluiceBuilder dataSource(DataSource main) {
        return dataSources(Map.of("", main), main);
    }

    /** All the application's, by name, and its main one if it has that. */
    public SluiceBuilder dataSources(Map<String, DataSource> all, @Nullable DataSource main) {
        String name = settings.dataSource().orElse(null);
        DataSource chosen = name == null ? main : all.get(name);
        if (name != null && chosen == null) {
            throw new SetupException("sluice.data-source must be one of " + all.keySet() + ", not \"" + name + '"');
        }
        dataSources = chosen == null ? all : Map.of("", chosen);
        return this;
    }

    /** The mapper of inputs, results, checkpoints, signals and the values of steps. */
    public SluiceBuilder mapper(ObjectMapper given) {
        mapper = given;
        return this;
    }

    public SluiceBuilder monitor(Monitor monitor) {
        monitors.add(monitor);
        return this;
    }

    /** Types that the host claims and runs by itself. */
    public SluiceBuilder types(List<? extends BuiltInType> more) {
        types.addAll(more);
        return this;
    }

    /** Opens it, lets the caller give it handlers, and declares the queues and schedules of the settings. */
    public ClientSluice open(Consumer<ClientSluice> handlers) {
        ClientSluice sluice = settings.url().map(this::connect).orElseGet(this::embed);
        try {
            handlers.accept(sluice);
            settings.declarations().applyTo(sluice);
            return sluice;
        } catch (RuntimeException mistake) {
            sluice.close();
            throw mistake;
        }
    }

    /** An open core that stores nothing for good, for a host that needs one beside a server. */
    public Core emptyCore() {
        return core(new MemoryStore(settings.memoryBytes(), Clock.systemUTC()), settings.engine(), System::nanoTime);
    }

    Embedded embed() {
        if (settings.isTest()) {
            return TestSluice.of(this);
        }
        // Before a store is opened, since any of them may be wrong.
        Core.Options options = settings.engine();
        StoreSelection selection = new StoreSelection(settings, dataSources);
        DataSource postgres = selection.postgres().orElse(null);
        Core core = core(store(selection, postgres), options, System::nanoTime);
        core.start(monitors.stream().map(monitor -> monitor.watch(core)).toList());
        EngineTransport transport = new EngineTransport(core);
        Outbox outbox = postgres == null
                ? null
                : new Outbox(postgres, new OutboxWriter(selection.postgresOptions()), core, transport);
        return new Embedded(this, transport, core, outbox);
    }

    Core core(JobStore store, Core.Options options, LongSupplier nanos) {
        Core core = new Core(store, options, types, Tracing.OFF, List.<QueueObserver>copyOf(monitors), nanos);
        core.open();
        return core;
    }

    Client client(Transport transport) {
        return withMapper(new Client(transport));
    }

    private JobStore store(StoreSelection selection, @Nullable DataSource postgres) {
        if (postgres != null) {
            selection.warnOfJobsInFolder();
            LOG.infof(
                    "Sluice keeps its jobs in PostgreSQL, in the schema %s of the application's database",
                    settings.schema());
            return SqlStore.postgres(postgres, selection.postgresOptions());
        }
        if (settings.store().orElse(Store.SQLITE) == Store.MEMORY) {
            selection.warnOfJobsInFolder();
            LOG.info("Sluice keeps its jobs in memory, so they end with this process");
            return new MemoryStore(settings.memoryBytes(), Clock.systemUTC());
        }
        LOG.infof("Sluice keeps its jobs in SQLite, in %s", settings.dataDir());
        return SqlStore.sqlite(settings.dataDir(), Clock.systemUTC());
    }

    private ClientSluice connect(String url) {
        Client client = withMapper(new Client(url));
        LOG.infof("Sluice keeps its jobs in the server at %s", url.replaceFirst("//[^/]*@", "//"));
        StoreSelection selection = new StoreSelection(settings, dataSources);
        selection.warnOfJobsInFolder();
        selection.warnOfJobsInPostgres();
        if (!settings.givenForTheEngine().isEmpty()) {
            LOG.warnf("With sluice.url these settings count only on the server: %s", settings.givenForTheEngine());
        }
        return new ClientSluice(settings.text("token").map(client::withToken).orElse(client), settings.handlers());
    }

    private Client withMapper(Client client) {
        return mapper == null ? client : client.withMapper(mapper);
    }
}
