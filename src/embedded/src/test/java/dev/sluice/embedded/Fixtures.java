package dev.sluice.embedded;

import static dev.sluice.testkit.Host.unchecked;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.client.ClientSluice;
import dev.sluice.client.Handles;
import dev.sluice.client.JobType;
import dev.sluice.client.Sluice;
import dev.sluice.client.State;
import dev.sluice.client.StoredJob;
import dev.sluice.testkit.Waits;
import io.agroal.api.AgroalDataSource;
import io.agroal.api.configuration.supplier.AgroalDataSourceConfigurationSupplier;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;

final class Fixtures {
    @JobType("resize")
    record Resize(long id, int width) {}

    record Size(int width) {}

    @JobType("hold")
    record Hold() {}

    static class Images {
        @Handles
        Size resize(Resize input) {
            return new Size(input.width() / 2);
        }
    }

    record Recorder(List<Long> ids) {
        @Handles
        void resize(Resize input) {
            ids.add(input.id());
        }
    }

    /** Each job runs until the test lets it end. */
    static class Gate {
        final Semaphore entered = new Semaphore(0);
        final Semaphore open = new Semaphore(0);

        @Handles(concurrency = 2)
        void hold(Hold input) throws InterruptedException {
            entered.release();
            open.acquire();
        }

        void awaitEntered(int jobs) {
            Waits.eventually().until(() -> entered.tryAcquire(jobs));
        }
    }

    private Fixtures() {}

    /** Each is {@code name=value}, without {@code sluice.}. */
    static SluiceBuilder withSettings(String... settings) {
        Map<String, String> all = new HashMap<>();
        Stream.of(settings).map(it -> it.split("=", 2)).forEach(pair -> all.put("sluice." + pair[0], pair[1]));
        return new SluiceBuilder(Settings.of(all));
    }

    static ClientSluice open(SluiceBuilder builder, Object... handlers) {
        return builder.open(sluice -> Stream.of(handlers).forEach(sluice::handle));
    }

    static StoredJob succeeded(Sluice sluice, String id) {
        StoredJob job = sluice.client().get(id, Waits.PATIENCE);
        assertThat(job.state()).as("%s", job).isEqualTo(State.SUCCEEDED);
        return job;
    }

    static AgroalDataSource pool(String url, int connections) {
        return unchecked(() -> AgroalDataSource.from(new AgroalDataSourceConfigurationSupplier()
                .connectionPoolConfiguration(pool -> pool.maxSize(connections)
                        .acquisitionTimeout(Duration.ofSeconds(3))
                        .connectionFactoryConfiguration(factory -> factory.jdbcUrl(url)))));
    }
}
