package dev.sluice.dashboard.view;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.sluice.job.Counts;
import dev.sluice.job.State;
import io.quarkus.qute.TemplateData;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * A workflow as a drawing, in pixels.
 *
 * @param edges SVG paths
 * @param folded whether some steps share a node
 * @param front the id of the node that says most, at which the drawing opens
 */
@TemplateData
public record Graph(int width, int height, List<Node> nodes, List<String> edges, boolean folded, String front) {
    private static final int NODE_WIDTH = 164;
    private static final int NODE_HEIGHT = 44;
    private static final int COLUMN = 204;
    private static final int ROW = 54;
    private static final int MARGIN = 16;
    private static final int LABEL_CHARS = 17;

    /**
     * One box of the graph.
     *
     * @param tip shown when it is pointed at
     */
    @TemplateData
    public record Node(String id, int x, int y, String state, String label, String note, String tip, String href) {}

    static Graph of(List<Step> steps, Filters members) {
        List<List<Folding.Box>> columns = Folding.columns(steps);
        int rows = columns.stream().mapToInt(List::size).max().orElse(0);
        List<Node> nodes = new ArrayList<>();
        Map<String, Node> byStep = new HashMap<>();
        for (int column = 0; column < columns.size(); column++) {
            List<Folding.Box> boxes = columns.get(column);
            for (int row = 0; row < boxes.size(); row++) {
                int y = MARGIN + (row + (rows - boxes.size()) / 2) * ROW;
                Node node = node(boxes.get(row).steps(), MARGIN + column * COLUMN, y, members);
                nodes.add(node);
                boxes.get(row).steps().forEach(step -> byStep.put(step.id(), node));
            }
        }
        String telling = Folding.mostTelling(steps).label();
        Node front = nodes.stream()
                .filter(node -> node.state().equals(telling))
                .findFirst()
                .orElse(nodes.get(0));
        return new Graph(
                2 * MARGIN + (columns.size() - 1) * COLUMN + NODE_WIDTH,
                2 * MARGIN + (rows - 1) * ROW + NODE_HEIGHT,
                nodes,
                edges(steps, byStep),
                nodes.size() < steps.size(),
                front.id());
    }

    private static Node node(List<Step> steps, int x, int y, Filters members) {
        Step first = steps.get(0);
        State state = Folding.mostTelling(steps);
        if (steps.size() == 1) {
            String tip = first.label() + ": " + requireNonNullElse(first.error(), state.label());
            String label = Words.clip(first.label(), LABEL_CHARS);
            return new Node(
                    "step-" + first.id(), x, y, state.label(), label, state.label(), tip, "/jobs/" + first.id());
        }
        Counts counts = steps.stream().reduce(Counts.NONE, (sum, step) -> sum.plus(step.state(), 1), Counts::plus);
        Function<State, String> counted = each -> Words.count(counts.of(each)) + " " + each.label();
        return new Node(
                "fold-" + x,
                x,
                y,
                state.label(),
                Words.count(steps.size()) + " more",
                counted.apply(state),
                State.ALL.stream()
                        .filter(each -> counts.of(each) > 0)
                        .map(counted)
                        .collect(joining(", ")),
                members.in(state).href());
    }

    private static List<String> edges(List<Step> steps, Map<String, Node> byStep) {
        record Edge(Node from, Node to) {}
        Set<Edge> edges = new LinkedHashSet<>();
        for (Step step : steps) {
            Node to = byStep.get(step.id());
            for (String earlier : step.after()) {
                Node from = byStep.get(earlier);
                if (from != null && to != null && from.x() < to.x()) {
                    edges.add(new Edge(from, to));
                }
            }
        }
        return edges.stream().map(edge -> path(edge.from(), edge.to())).toList();
    }

    /** One that passes columns runs above its start's row, where no node hides it. */
    private static String path(Node from, Node to) {
        int gap = COLUMN - NODE_WIDTH;
        int x = from.x() + NODE_WIDTH;
        int y = from.y() + NODE_HEIGHT / 2;
        int end = to.y() + NODE_HEIGHT / 2;
        int lane = from.y() - (ROW - NODE_HEIGHT) / 2;
        return "M" + x + " " + y
                + (to.x() - x == gap
                        ? bend(gap, end - y)
                        : bend(gap, lane - y) + "H" + (to.x() - gap) + bend(gap, end - lane));
    }

    private static String bend(int across, int down) {
        return "c" + across / 2 + " 0 " + across / 2 + " " + down + " " + across + " " + down;
    }
}
