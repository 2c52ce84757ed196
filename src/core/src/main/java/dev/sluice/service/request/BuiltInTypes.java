package dev.sluice.service.request;

import dev.sluice.job.Names;
import dev.sluice.job.SetupException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The types that this process has handlers for, by name. */
public final class BuiltInTypes {
    private final Map<String, BuiltInType> types = new TreeMap<>();

    public BuiltInTypes(List<? extends BuiltInType> all) {
        for (BuiltInType type : all) {
            if (!Names.isUsual(type.name()) || types.put(type.name(), type) != null) {
                throw new SetupException(
                        "the job type \"" + type.name() + "\" must be a name that no other handler has,"
                                + " of letters, digits, dots, hyphens or underscores");
            }
        }
    }

    public List<String> names() {
        return List.copyOf(types.keySet());
    }

    public Optional<BuiltInType> find(String name) {
        return Optional.ofNullable(types.get(name));
    }
}
