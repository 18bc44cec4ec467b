package io.freshet.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.freshet.FreshetCache;
import io.freshet.HotKey;
import io.freshet.Source;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class HotKeysTest {
    private final Rig rig = new Rig();

    private void read(FreshetCache<String, String> cache, String key, int times) {
        for (int i = 0; i < times; i++) {
            cache.get(key, same -> "value");
        }
    }

    private List<String> hottest(int limit) {
        return rig.node.hotKeys("cache", limit).stream().map(HotKey::key).toList();
    }

    @Test
    void theHottestComeFirstWithAboutTheirCounts() {
        read(rig.cache, "tepid", 501);
        IntStream.range(0, 100).forEach(key -> read(rig.cache, "cold" + key, 3));
        // From here on the reads come so fast that only a sample is counted.
        read(rig.cache, "warm", 10_000);
        read(rig.cache, "hot", 100_000);

        assertThat(hottest(3)).containsExactly("hot", "warm", "tepid");
        assertThat(rig.node.hotKeys("cache", 3).get(0).reads()).isCloseTo(100_000, withinPercentage(30));
        assertThat(rig.node.hotKeys("cache", 3).get(2).reads()).isEqualTo(500);
        assertThat(rig.node.hotKeys("not open", 3)).isEmpty();
    }

    @Test
    void oldReadsFade() {
        read(rig.cache, "once", 1000);
        read(rig.cache, "now", 1);
        rig.pass(Duration.ofMinutes(8));
        rig.catchUp();
        read(rig.cache, "now", 30);

        assertThat(hottest(2)).containsExactly("now", "once");
    }

    @Test
    void aStartingNodeFetchesTheHottestValidEntriesOfAllNodes() {
        rig.caches.put("cache", Rig.settings().warmUpKeys(3).build());
        FreshetCache<String, String> one = rig.coldOpening();
        FreshetCache<String, String> other = rig.coldOpening();
        read(one, "a", 30);
        read(one, "cold", 2);
        read(other, "b", 30);
        read(other, "written", 30);
        rig.step("tidy");
        rig.writeElsewhere("written", "new");
        rig.publish();

        FreshetCache<String, String> starting = rig.coldOpening();
        rig.node.warmUp(Duration.ofSeconds(10));

        assertThat(Stream.of("a", "b", "cold", "written")
                        .map(key -> starting.read(key, rig::load, null).source()))
                .containsExactly(Source.L1, Source.L1, Source.L2, Source.DATABASE);
    }

    @Test
    void noNumberOfAbsencesDisplacesAValue() {
        rig.caches.put(
                "small",
                Rig.settings().l1Bytes(100_000).use(CacheSettings.Use.L1).build());
        FreshetCache<String, String> small = rig.open("small");
        IntStream.range(0, 200).forEach(key -> read(small, "row" + key, 1));

        for (int pass = 0; pass < 5; pass++) {
            IntStream.range(0, 2000).forEach(key -> small.get("none" + key, same -> null));
        }

        assertThat(IntStream.range(0, 200)).allMatch(key -> small.get("row" + key) != null);
    }
}
