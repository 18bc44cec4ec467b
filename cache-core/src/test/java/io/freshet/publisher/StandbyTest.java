package io.freshet.publisher;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.log.Clears;
import io.freshet.outbox.Claims.Claim;
import io.freshet.outbox.CounterRow.Counter;
import io.freshet.runtime.Timing;
import java.time.Duration;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class StandbyTest {

    private long millis;
    private final Standby standby =
            new Standby(new Timing(Duration.ofSeconds(2)), () -> millis * 1_000_000, new Random(1));

    private long millisUntilTakeover(long claimed, long published) {
        long start = millis;
        while (!standby.shouldTakeOver(new Counter(7, claimed, published))) {
            millis++;
        }
        return millis - start;
    }

    @Test
    void aNewLogIsTakenAtOnce() {
        assertThat(millisUntilTakeover(0, 0)).isZero();
    }

    @Test
    void aMovingCounterIsLeftAlone() {
        for (int version = 1; version < 100; version++) {
            millis += 100;
            assertThat(standby.shouldTakeOver(new Counter(7, version, version - 1)))
                    .isFalse();
        }
    }

    @Test
    void theDelayDoublesWhileNoRoundCompletes() {
        assertThat(millisUntilTakeover(5, 4)).isBetween(400L, 601L);
        assertThat(millisUntilTakeover(6, 4)).isBetween(800L, 1201L);
        assertThat(millisUntilTakeover(7, 4)).isBetween(1600L, 2401L);
        assertThat(millisUntilTakeover(8, 7)).isBetween(400L, 601L);
    }

    @Test
    void ownFailuresDoNotMakeRecoveryEverSlower() {
        for (int version = 5; version < 20; version++) {
            standby.gaveUp(new Claim(7, version, 4, Clears.NONE, Set.of()));

            assertThat(millisUntilTakeover(version, 4)).isBetween(800L, 1201L);
        }
    }
}
