package dev.sluice.dashboard.view;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.job.State;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class GraphTest {

    @Test
    void stepStandsToTheRightOfAllThatItComesAfter() {
        Graph graph = Graph.of(
                List.of(
                        step("d", State.BLOCKED, "a", "c"),
                        step("a", State.RUNNING),
                        step("b", State.BLOCKED, "a"),
                        step("c", State.BLOCKED, "b", "deleted")),
                Filters.NONE);

        assertThat(graph.nodes()).map(Graph.Node::label).containsExactly("a", "b", "c", "d");
        assertThat(graph.nodes()).map(Graph.Node::x).isSorted().doesNotHaveDuplicates();
        assertThat(graph.edges()).hasSize(4);
        assertThat(graph.folded()).isFalse();
    }

    @Test
    void longChainShowsItsEndsAndWhereItFailed() {
        List<Step> chain = IntStream.range(0, 10_000)
                .mapToObj(i -> step(
                        "s" + i,
                        i < 7000 ? State.SUCCEEDED : i == 7000 ? State.FAILED : State.CANCELLED,
                        "s" + (i - 1)))
                .toList();

        Graph graph = Graph.of(chain, Filters.NONE);

        assertThat(graph.nodes())
                .map(Graph.Node::label)
                .containsExactly("s0", "6,998 more", "s6999", "s7000", "s7001", "2,997 more", "s9999");
        assertThat(graph.edges()).hasSize(6);
    }

    @Test
    void longChainOpensAtItsSuspendedStep() {
        List<Step> chain = IntStream.range(0, 100)
                .mapToObj(i -> step(
                        "s" + i, i < 70 ? State.SUCCEEDED : i == 70 ? State.SUSPENDED : State.BLOCKED, "s" + (i - 1)))
                .toList();

        assertThat(Graph.of(chain, Filters.NONE).nodes())
                .filteredOn(node -> node.state().equals("suspended"))
                .map(Graph.Node::label)
                .containsExactly("s70");
    }

    @Test
    void failedStepOfAWideFanKeepsANodeOfItsOwn() {
        List<Step> steps = new ArrayList<>();
        IntStream.range(0, 9_999).forEach(i -> steps.add(step("s" + i, i == 5000 ? State.FAILED : State.SUCCEEDED)));
        steps.add(step("merge", State.CANCELLED, steps.stream().map(Step::id).toArray(String[]::new)));

        Graph graph = Graph.of(steps, Filters.NONE);

        assertThat(graph.nodes())
                .hasSize(Folding.ROWS + 1)
                .map(Graph.Node::href)
                .contains("/jobs/s5000", "/jobs?state=succeeded");
        assertThat(graph.edges()).hasSize(Folding.ROWS);
    }

    private static Step step(String name, State state, String... after) {
        return new Step(name, name, state, null, List.of(after));
    }
}
