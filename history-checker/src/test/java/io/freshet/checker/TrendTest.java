package io.freshet.checker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TrendTest {
    @Test
    void aSlowLeakIsNotFlat() {
        assertThat(isFlat(i -> 100 + 0.2 * i, 0)).isFalse();
    }

    @Test
    void warmUpAndSpikesAreFlat() {
        assertThat(isFlat(i -> Math.min(100, 10 * i), 0)).isTrue();
        assertThat(isFlat(i -> i == 58 ? 900 : 100, 0)).isTrue();
    }

    @Test
    void theSlackCoversSmallQuantities() {
        assertThat(isFlat(i -> i < 40 ? 10 : 12, 2)).isTrue();
        assertThat(isFlat(i -> i < 40 ? 10 : 13, 2)).isFalse();
    }

    @Test
    void aFewSamplesProveNothing() {
        assertThatIllegalArgumentException().isThrownBy(() -> Trend.of(List.of(1.0, 1.0, 1.0, 1.0), 0));
    }

    private static boolean isFlat(IntToDoubleFunction sample, double slack) {
        return Trend.of(IntStream.range(0, 60).mapToDouble(sample).boxed().toList(), slack)
                .isFlat();
    }
}
