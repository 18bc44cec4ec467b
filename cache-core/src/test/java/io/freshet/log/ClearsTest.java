package io.freshet.log;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class ClearsTest {

    @Test
    void mergingKeepsTheLaterClearOfEachCache() {
        Clears merged = Clears.NONE
                .with(List.of("a", "b"), 5)
                .merge(Clears.ofAll(2).with(List.of("a"), 9).with(List.of("b"), 3));

        assertThat(List.of(merged.of("a"), merged.of("b"), merged.of("other"))).containsExactly(9L, 5L, 2L);
    }

    @Test
    void pastTheLimitTheOldestClearsMoveIntoTheFloor() {
        Clears clears = Clears.NONE;
        for (int version = 1; version <= Clears.MAX_CACHES + 10; version++) {
            clears = clears.with(List.of("cache" + version), version);
        }

        assertThat(clears.byCache()).hasSize(Clears.MAX_CACHES);
        assertThat(clears.of("cache3")).isEqualTo(10);
        assertThat(clears.of("cache11")).isEqualTo(11);
    }
}
