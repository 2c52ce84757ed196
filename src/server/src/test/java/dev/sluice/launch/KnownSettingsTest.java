package dev.sluice.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KnownSettingsTest {

    @Test
    void theManualListsEverySettingAndNoOther() throws IOException {
        List<String> documented = Pattern.compile("(?m)^\\| `(sluice\\.[^`]+|quarkus\\.http\\.(host|port))` \\|")
                .matcher(Files.readString(Path.of("../../docs/settings.md")))
                .results()
                .map(row -> row.group(1).replace("NAME", "*"))
                .toList();
        List<String> declared = KnownSettings.names().stream()
                .map(name -> name.replace("[*]", ""))
                .distinct()
                .toList();

        assertThat(documented).contains("sluice.store").containsExactlyInAnyOrderElementsOf(declared);
    }

    @ParameterizedTest
    @CsvSource({
        "SLUICE_DATA_DIR, /var/lib/sluice",
        "sluice_data_dir, /var/lib/sluice",
        "SLUICE_QUEUE_KEY_CAPACITY, 5",
        "SLUICE_SIGNING_SECRETS, whsec_x",
        "SLUICE_OUTBOUND_DENY_0_, private",
        "SLUICE_COMMANDS_NIGHTLY_BACKUP, /bin/true",
        "SLUICE_COMMANDS_BACKUP_1_, --all",
        "SLUICE_TOKENS_SHOP_SECRET, hunter2",
        "SLUICE_TOKENS_SHOP_QUEUES_0_, orders",
        "SLUICE_PORT, tcp://10.96.0.7:8080",
        "SLUICE_PORT_8080_TCP, tcp://10.96.0.7:8080",
        "SLUICE_PORT_8080_TCP_ADDR, 10.96.0.7",
        "SLUICE_SERVICE_HOST, 10.96.0.7",
        "SLUICE_SERVICE_PORT_HTTP, 8080",
        "SLUICE_POSTGRES_PORT, tcp://[fd00::7]:5432",
        "SLUICE_POSTGRES_RW_SERVICE_PORT, 5432",
        "SLUICE_URL, http://localhost:8080",
        "SLUICEGATE, open",
        "PATH, /bin"
    })
    void settingsServiceLinksAndOtherProgramsVariablesPass(String variable, String value) {
        assertThat(KnownSettings.isStray(variable, value)).isFalse();
    }

    @ParameterizedTest
    @CsvSource({
        "SLUICE_DATADIR, did you mean SLUICE_DATA_DIR?",
        "SLUICE_TOKN, did you mean SLUICE_TOKEN?",
        "SLUICE_QUEUE_CAPACTIY, did you mean SLUICE_QUEUE_CAPACITY?",
        "SLUICE_COMMAND_BACKUP, did you mean SLUICE_COMMANDS_NAME?",
        "SLUICE_PORT, did you mean QUARKUS_HTTP_PORT?",
        "SLUICE_HOST, did you mean QUARKUS_HTTP_HOST?",
        "SLUICE_XYZZY, see --help and docs/settings.md"
    })
    void aStrayVariableIsAnsweredWithTheNearestSetting(String variable, String advice) {
        assertThat(KnownSettings.isStray(variable, "9000")).isTrue();
        assertThat(KnownSettings.unknownVariable(variable)).isEqualTo(variable + " is not a setting; " + advice);
    }
}
