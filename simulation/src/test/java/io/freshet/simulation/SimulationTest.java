package io.freshet.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class SimulationTest {
    private static final int SEEDS = 3000;

    @Test
    @Timeout(value = 10, unit = TimeUnit.MINUTES)
    void everySeedKeepsThePromisesAndTheRareStatesAreReached() {
        Totals totals = Totals.of(0, SEEDS, 5, line -> {});
        System.out.println(totals);

        assertThat(totals.violations)
                .as("See each with ./run simulate replay SEED")
                .isEmpty();
        // Only one seed in a thousand reaches that one.
        assertThat(totals.reached.keySet())
                .containsAll(EnumSet.complementOf(EnumSet.of(Rare.STRONG_WRITE_UNCONFIRMED)));
    }

    @Test
    void aSeedReplaysExactlyWhateverRanBeforeIt() {
        List<Long> seeds = LongStream.range(0, 100).boxed().toList();
        Map<Long, Long> forwards = fingerprints(seeds);
        System.gc();
        List<Long> backwards = new ArrayList<>(seeds);
        Collections.reverse(backwards);

        assertThat(fingerprints(backwards)).isEqualTo(forwards);
        assertThat(forwards.values()).doesNotHaveDuplicates();
    }

    private static Map<Long, Long> fingerprints(List<Long> seeds) {
        try (Kernel kernel = new Kernel()) {
            return seeds.stream()
                    .collect(Collectors.toMap(seed -> seed, seed -> World.simulate(seed, kernel, null).fingerprint));
        }
    }

    /** Trying them all takes minutes, and is left to {@code ./run simulate rules}. */
    @Test
    void everyRuleCanStillBeRemovedAndTheLossOfOneIsNoticed() throws Exception {
        Path root = Path.of("..");
        List<Rule> rules = Rule.all(root);
        int evicting = rules.stream().map(Rule::name).toList().indexOf("A round evicts its keys");
        try (Switchboard switchboard = new Switchboard(root, rules)) {
            assertThat(switchboard.search(Switchboard.NONE, 0, 10)).isEmpty();
            assertThat(switchboard.search(evicting, 0, 10)).isPresent();
        }
    }
}
