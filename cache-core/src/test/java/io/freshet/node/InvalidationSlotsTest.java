package io.freshet.node;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class InvalidationSlotsTest {

    @Test
    void collisionsNeverHideAnInvalidation() {
        InvalidationSlots slots = new InvalidationSlots(3);
        Map<String, Long> truth = new HashMap<>();
        Random random = new Random(1);
        for (long version = 1; version <= 2000; version++) {
            String key = Integer.toString(random.nextInt(100));
            slots.note("cache", key, version);
            truth.put(key, version);

            truth.forEach((known, last) ->
                    assertThat(slots.lastInvalidated("cache", known)).isGreaterThanOrEqualTo(last));
        }
    }

    @Test
    void aKeyThatIsWrittenConstantlyDoesNotDisturbItsSlotsOtherKeys() {
        InvalidationSlots slots = new InvalidationSlots(1);
        for (long version = 1; version <= 100; version++) {
            slots.note("cache", "hot", version);
        }

        for (int key = 0; key < 100; key++) {
            assertThat(slots.lastInvalidated("cache", "cold" + key)).isZero();
        }
    }
}
