package dev.sluice.config;

import dev.sluice.core.Core;
import dev.sluice.engine.Caller;
import dev.sluice.job.Masks;
import dev.sluice.schedule.ScheduleRequest;
import dev.sluice.service.request.QueueRequest;
import dev.sluice.settings.ServerSettings;
import dev.sluice.worker.TypeRequest;
import io.quarkus.runtime.StartupEvent;
import io.quarkus.runtime.configuration.ConfigurationException;
import jakarta.annotation.Priority;
import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.event.Observes;
import jakarta.interceptor.Interceptor;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import org.jboss.logging.Logger;

/** Applies the file at the start, before the first request. Nothing is applied until all of it has been read. */
@Dependent
class ConfigFile {
    private static final Logger LOG = Logger.getLogger(ConfigFile.class);

    private final ServerSettings settings;
    /** In the order of applying: a schedule's job needs its queue and its type. */
    private final List<Section<?>> sections;

    ConfigFile(ServerSettings settings, Core core) {
        this.settings = settings;
        sections = List.of(
                new Section<>("queues", QueueRequest.class, (name, body) -> core.queues.put(Caller.OWN, name, body)),
                new Section<>("types", TypeRequest.class, (name, body) -> core.types.put(Caller.OWN, name, body)),
                new Section<>(
                        "schedules",
                        ScheduleRequest.class,
                        (name, body) -> core.schedules.declare(Caller.OWN, name, body)));
    }

    void onStart(@Observes @Priority(Interceptor.Priority.LIBRARY_AFTER + 1) StartupEvent start) {
        settings.config().ifPresent(this::apply);
    }

    private void apply(Path file) {
        try {
            steps(Yaml.read(Files.readString(file))).forEach(Runnable::run);
            LOG.infof("Applied %s", file);
        } catch (Mistake mistake) {
            throw new ConfigurationException(Masks.urls(file + ", " + mistake.getMessage()));
        } catch (IOException unreadable) {
            throw new ConfigurationException(
                    "sluice.config is " + file.toAbsolutePath() + ", which " + why(unreadable));
        }
    }

    private List<Runnable> steps(Node root) {
        List<String> names = sections.stream().map(Section::name).toList();
        if (root.kind() != Node.Kind.MAP && !root.isEmpty()) {
            throw new Mistake(root.line(), "the file must be a map of " + String.join(", ", names));
        }
        for (Node given : root.children()) {
            // As in Compose, x- sets aside a place for anchors.
            if (!names.contains(given.name()) && !given.name().startsWith("x-")) {
                throw new Mistake(
                        given.line(),
                        "unknown section " + given.name() + "; the known ones are " + String.join(", ", names));
            }
        }
        return sections.stream()
                .flatMap(section -> root.children().stream()
                        .filter(given -> given.name().equals(section.name()))
                        .flatMap(given -> section.read(given).stream()))
                .toList();
    }

    private static String why(IOException failure) {
        if (failure instanceof NoSuchFileException) {
            return "does not exist";
        }
        return failure instanceof CharacterCodingException
                ? "is not UTF-8 text; save it as that"
                : "is not a file that Sluice's user may read";
    }
}
