package dev.sluice.embedded;

import dev.sluice.client.ClientSluice;
import dev.sluice.core.Core;
import dev.sluice.engine.Engine;
import dev.sluice.job.QueueLimits;
import dev.sluice.job.Refusal;
import dev.sluice.job.SetupException;
import dev.sluice.job.Times;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** An application's {@code sluice.*} settings, wherever its framework found them. {@code docs/extending.md} explains each. */
public final class Settings {
    public enum Store {
        SQLITE,
        POSTGRES,
        MEMORY,
        TEST
    }

    /** They mean nothing to an application that uses a server. */
    private static final List<String> OF_THE_ENGINE = List.of(
            "retention.succeeded",
            "retention.failed",
            "queue.capacity",
            "queue.when-full",
            "queue.max-wait",
            "queue.concurrency",
            "queue.key-concurrency",
            "queue.key-capacity",
            "queue.rate",
            "producers.max-count",
            "producers.max-bytes",
            "memory.max-bytes",
            "postgres.outbox");

    private static final List<String> OTHERS = List.of(
            "store",
            "url",
            "token",
            "data-dir",
            "data-source",
            "postgres.schema",
            "concurrency",
            "lease",
            "drain",
            "lanes.waiting",
            "lanes.compute",
            "lanes.dedicated");

    private static final Pattern OF_A_SERVER = Pattern.compile(
            "sluice(config|insecure|basepath|postgres(url|user|password)|(tokens|signingsecrets|outbound|commands|sqs).*)");

    private static final Pattern SIZE = Pattern.compile("(\\d{1,9})([KMG]?)B?");
    private static final String PREFIX = "sluice.";

    private final List<String> names;
    private final Function<String, @Nullable String> values;

    /**
     * Checks the names. A value is checked when it is read.
     *
     * @param names those of all the application's settings, and of its environment's variables
     * @param values gives the one that counts, however the name was spelled
     * @throws SetupException for one that is unknown, or that only a server can serve
     */
    public Settings(Collection<String> names, Function<String, @Nullable String> values) {
        this.names = names.stream()
                .map(name -> name.startsWith("SLUICE_")
                        ? name.toLowerCase(Locale.ROOT).replace('_', '.')
                        : name)
                .filter(name -> name.startsWith(PREFIX))
                .distinct()
                .toList();
        this.values = values;
        this.names.forEach(this::check);
        if (text("token").isPresent() && text("url").isEmpty() && !isTest()) {
            throw needsServer("sluice.token");
        }
        if (url().isPresent() && store().isPresent()) {
            throw new SetupException("sluice.url and sluice.store both say where the jobs are; set one of them");
        }
    }

    /** With their whole names, such as {@code sluice.drain}. */
    public static Settings of(Map<String, String> settings) {
        settings.keySet().stream().filter(name -> !name.startsWith(PREFIX)).forEach(name -> {
            throw new SetupException(name + " is not a setting; each begins with " + PREFIX);
        });
        return new Settings(settings.keySet(), settings::get);
    }

    public Optional<Store> store() {
        return text("store")
                .map(given -> Stream.of(Store.values())
                        .filter(store -> store.name().equalsIgnoreCase(given))
                        .findAny()
                        .orElseThrow(() -> wrong("store", "sqlite, postgres, memory or test")));
    }

    /** A test uses no server, whatever the application's own settings say. */
    public Optional<String> url() {
        return text("url").filter(url -> !isTest());
    }

    /** The name of the one to use. */
    public Optional<String> dataSource() {
        return text("data-source");
    }

    public ClientSluice.Options handlers() {
        ClientSluice.Options usual = ClientSluice.Options.DEFAULT;
        return new ClientSluice.Options(
                number("concurrency", 1, 10_000).orElse(usual.concurrency()),
                duration("lease", Duration.ofSeconds(1), Duration.ofHours(1)).orElse(usual.lease()),
                duration("drain", Duration.ZERO, Duration.ofDays(1)).orElse(usual.drain()));
    }

    public Optional<Integer> number(String name, int least, int most) {
        return text(name).map(given -> {
            if (!given.matches("\\d{1,10}") || Long.parseLong(given) < least || Long.parseLong(given) > most) {
                throw wrong(name, "a whole number from " + least + " to " + most);
            }
            return Integer.parseInt(given);
        });
    }

    public Core.Options engine() {
        return new Core.Options(
                queueDefaults(),
                new Engine.Bounds(
                        number("producers.max-count", 0, 1_000_000).orElse(10_000),
                        size("producers.max-bytes").orElse(32L << 20)),
                duration("retention.succeeded", Duration.ZERO, Times.LONGEST).orElse(Duration.ofHours(24)),
                duration("retention.failed", Duration.ZERO, Times.LONGEST).orElse(Duration.ofDays(7)),
                handlers().lease(),
                matching("postgres.outbox", "true|false", "true or false")
                        .map(Boolean::parseBoolean)
                        .orElse(false));
    }

    boolean isTest() {
        return store().equals(Optional.of(Store.TEST));
    }

    Path dataDir() {
        return Path.of(text("data-dir").orElse("data")).toAbsolutePath();
    }

    String schema() {
        return text("postgres.schema").orElse("sluice");
    }

    long memoryBytes() {
        return size("memory.max-bytes").orElse(Runtime.getRuntime().maxMemory() / 4);
    }

    List<String> givenForTheEngine() {
        return OF_THE_ENGINE.stream()
                .filter(name -> text(name).isPresent())
                .map(name -> PREFIX + name)
                .toList();
    }

    Declarations declarations() {
        return new Declarations(names, values);
    }

    Optional<String> text(String name) {
        return Stream.concat(
                        Stream.of(PREFIX + name),
                        names.stream().filter(given -> letters(given).equals(letters(PREFIX + name))))
                .flatMap(spelling -> Stream.ofNullable(values.apply(spelling)))
                .map(String::strip)
                .findFirst()
                .filter(value -> !value.isEmpty());
    }

    private void check(String name) {
        if (OF_A_SERVER.matcher(letters(name)).matches()) {
            throw needsServer(name);
        }
        boolean known = Declarations.knows(name)
                || Stream.concat(OF_THE_ENGINE.stream(), OTHERS.stream())
                        .anyMatch(each -> letters(PREFIX + each).equals(letters(name)));
        String variable = name.toUpperCase(Locale.ROOT).replace('.', '_');
        if (!known && System.getenv(variable) == null) {
            throw new SetupException(name + " is not a setting; see docs/extending.md");
        }
        // The environment is not Sluice's alone: Kubernetes gives every pod variables for a Service named sluice.
        if (!known && !variable.matches(".*_(SERVICE_HOST|PORT)(_.*)?")) {
            Logger.getLogger(Settings.class).warnf("%s is not a setting of Sluice's, and is ignored", variable);
        }
    }

    private QueueLimits queueDefaults() {
        int most = Integer.MAX_VALUE;
        try {
            return new QueueLimits(
                    number("queue.capacity", 1, most).orElse(10_000),
                    QueueLimits.WhenFull.of(matching("queue.when-full", "wait|reject", "wait or reject")
                            .orElse("wait")),
                    duration("queue.max-wait", Duration.ZERO, QueueLimits.LONGEST_WAIT)
                            .orElse(Duration.ofSeconds(10)),
                    number("queue.concurrency", 1, most).orElse(1000),
                    number("queue.key-concurrency", 1, most).orElse(100),
                    number("queue.key-capacity", 1, most).orElse(null),
                    matching("queue.rate", "\\d*\\.?\\d+", "a number")
                            .map(Double::valueOf)
                            .orElse(null));
        } catch (Refusal rate) {
            throw new SetupException("sluice.queue." + rate.getMessage());
        }
    }

    private Optional<Duration> duration(String name, Duration least, Duration most) {
        try {
            return text(name).map(given -> Times.duration(PREFIX + name, given, least, most));
        } catch (Refusal wrong) {
            throw new SetupException(wrong.getMessage());
        }
    }

    private Optional<Long> size(String name) {
        return text(name).map(given -> {
            Matcher size = SIZE.matcher(given.toUpperCase(Locale.ROOT));
            if (!size.matches()) {
                throw wrong(name, "a size such as 512K, 32M or 1G");
            }
            return Long.parseLong(size.group(1))
                    << (10 * List.of("", "K", "M", "G").indexOf(size.group(2)));
        });
    }

    private Optional<String> matching(String name, String pattern, String form) {
        Optional<String> given = text(name);
        if (given.isPresent() && !given.get().matches(pattern)) {
            throw wrong(name, form);
        }
        return given;
    }

    private SetupException wrong(String name, String form) {
        return new SetupException(
                PREFIX + name + " must be " + form + ", not \"" + text(name).orElse("") + '"');
    }

    private static SetupException needsServer(String name) {
        return new SetupException(name + " is a setting that only Sluice's server has. "
                + (letters(name).startsWith("sluicepostgres")
                        ? "An application keeps its jobs in its own data source"
                        : "Give it to a server, which sluice.url can name"));
    }

    /** What is left of a name in every spelling. */
    private static String letters(String name) {
        return name.replaceAll("[-._]", "").toLowerCase(Locale.ROOT);
    }
}
