package io.freshet.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class PaceTest {
    /** Lettuce cancels the commands of a connection that is closed. */
    @Test
    void anEventThatIsCancelledCountsAsDone() {
        CompletableFuture<Void> event = new CompletableFuture<>();
        event.cancel(false);

        assertThat(Pace.BLOCKING.await(event, 1)).isTrue();
    }
}
