package dev.sluice.budget;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.quarkus.Descriptors;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class BudgetTest {
    /** All that answers may take together. */
    private static final long WHOLE = Runtime.getRuntime().maxMemory() / 8;

    private final Budget budget = new Budget(new Descriptors(), () -> {
        throw new AssertionError("only claims wake the engine");
    });
    private final Account first = budget.open(() -> {});
    private final Account second = budget.open(() -> {});
    private final Account third = budget.open(() -> {});

    @Test
    void pageThatHoldsRoomDoesNotWaitBehindThoseWhoWaitForIt() {
        assertThat(first.takeAnswer(WHOLE)).isTrue();
        CompletableFuture<Boolean> behind = second.awaitAnswer("queues", WHOLE);

        assertThat(first.takeAnswer(WHOLE / 4)).isTrue();
        assertThat(first.awaitAnswer("schedules", WHOLE / 4)).isCompletedWithValue(true);
        assertThat(behind).isNotDone();
        first.close();
        assertThat(behind).isCompletedWithValue(true);
    }

    @Test
    void readsOfOnePageGetTheirTurnTogether() {
        assertThat(first.takeAnswer(WHOLE)).isTrue();
        CompletableFuture<Boolean> early = second.awaitAnswer("queues", WHOLE / 2);
        CompletableFuture<Boolean> between = third.awaitAnswer("job", WHOLE);
        CompletableFuture<Boolean> late = second.awaitAnswer("schedules", WHOLE / 2);

        first.close();

        assertThat(early).isCompletedWithValue(true);
        assertThat(late).isCompletedWithValue(true);
        assertThat(between).isNotDone();
    }
}
