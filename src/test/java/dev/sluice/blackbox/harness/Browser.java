package dev.sluice.blackbox.harness;

import static dev.sluice.testkit.Waits.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Browser.NewContextOptions;
import com.microsoft.playwright.BrowserType.LaunchOptions;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import dev.sluice.testkit.Programs;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A fresh window of the Chromium on the PATH, for one thread. Closing it fails the test if a page threw, broke its
 * content policy or opened an alert.
 */
public final class Browser implements AutoCloseable {

    // Guarded by the class. It ends with the test JVM, whose pipe it reads.
    private static com.microsoft.playwright.Browser chromium;

    private final List<String> complaints = new ArrayList<>();
    private final Page page;

    public Browser() {
        this(new NewContextOptions());
    }

    public Browser(NewContextOptions options) {
        page = chromium().newContext(options).newPage();
        page.setDefaultTimeout((double) PATIENCE.toMillis());
        page.onPageError(complaints::add);
        page.onDialog(dialog -> {
            complaints.add("an alert: " + dialog.message());
            dialog.dismiss();
        });
        page.onConsoleMessage(message -> {
            if (message.text().contains("Content Security Policy")
                    || message.text().contains("Refused to")) {
                complaints.add(message.text());
            }
        });
    }

    public Page open(Client service, String path) {
        page.navigate(service.url(path));
        return page;
    }

    @Override
    public void close() {
        page.context().close();
        assertThat(complaints).as("the browser's complaints").isEmpty();
    }

    private static synchronized com.microsoft.playwright.Browser chromium() {
        if (chromium == null) {
            LaunchOptions launch = new LaunchOptions()
                    .setExecutablePath(Programs.need("chromium", "apt-get install chromium"))
                    .setArgs(
                            List.of("--disable-background-networking", "--disable-component-update", "--disable-quic"));
            PlaywrightAssertions.setDefaultAssertionTimeout((double) PATIENCE.toMillis());
            chromium = Playwright.create(
                            new Playwright.CreateOptions().setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")))
                    .chromium()
                    .launch(launch);
        }
        return chromium;
    }
}
