package dev.sluice.dashboard.view;

import dev.sluice.service.view.StatsView;
import dev.sluice.worker.TypeView;
import io.quarkus.qute.TemplateData;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A page of types by name, with those that have been deleted but still have figures. */
@TemplateData
public record TypeList(List<Lookback.Option> lookbacks, List<StatsRow> types, Pager pager) {
    private static final int ROWS = 100;

    public static TypeList of(
            List<TypeView> types, Map<String, StatsView.Summary> figures, Lookback lookback, @Nullable String after) {
        List<String> rest = Stream.concat(types.stream().map(TypeView::name), figures.keySet().stream())
                .filter(name -> after == null || name.compareTo(after) > 0)
                .distinct()
                .sorted()
                .toList();
        return new TypeList(
                lookback.options("/types"),
                rest.stream()
                        .limit(ROWS)
                        .map(name -> StatsRow.of(
                                name,
                                lookback.href("/types/" + name),
                                name,
                                figures.getOrDefault(name, StatsRow.NOTHING)))
                        .toList(),
                Pager.byName(lookback.href("/types"), after, rest.size() > ROWS ? rest.get(ROWS - 1) : null));
    }
}
