package dev.sluice.blackbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.blackbox.harness.Service;
import dev.sluice.testkit.Host;
import dev.sluice.testkit.Programs;
import dev.sluice.testkit.Store;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Gives a service to those of the Node.js client's own tests that need one: bundles, installs and its process. */
class NodeClientIT {

    private static final String SCRIPT = """
            tar -c --exclude node_modules docs src/clients/node | tar -x -C "$0" && cd "$0/src/clients/node" &&
            npm ci --prefer-offline --no-audit &&
            SLUICE_URL=$1 node --test --test-reporter tap test/served/*.test.js""";

    @Test
    void testsThatNeedAServicePass(@TempDir Path folder) {
        Programs.need("npm", "apt-get install npm");
        try (Service service = Service.on(Store.MEMORY).start()) {
            String report = Host.run(List.of("sh", "-c", SCRIPT, folder.toString(), service.url("")));

            assertThat(report).containsPattern("# pass [1-9]").contains("# fail 0");
        }
    }
}
