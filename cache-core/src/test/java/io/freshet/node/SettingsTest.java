package io.freshet.node;

import static io.freshet.Source.DATABASE;
import static io.freshet.Source.L1;
import static io.freshet.Source.L2;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.freshet.Codec;
import io.freshet.FreshetCache;
import io.freshet.KeyCodec;
import io.freshet.Source;
import io.freshet.log.OutboxRow;
import io.freshet.node.CacheSettings.Use;
import io.freshet.shared.Mark;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SettingsTest {
    private final Rig rig = new Rig();

    private FreshetCache<String, String> open(long entries, Use use, UnaryOperator<String> normaliser) {
        rig.caches.put(
                "set",
                Rig.settings()
                        .l1Bytes(1 << 20)
                        .l1Entries(entries)
                        .use(use)
                        .normaliser(normaliser)
                        .build());
        return rig.open("set");
    }

    private Source read(FreshetCache<String, String> cache, String key) {
        return cache.read(key, same -> "value", null).source();
    }

    @Test
    void anL1OnlyCacheLeavesRedisAlone() {
        FreshetCache<String, String> cache = open(100, Use.L1, null);
        rig.redis.afterRead = () -> {
            throw new AssertionError();
        };

        assertThat(List.of(read(cache, "k"), read(cache, "k"))).containsExactly(DATABASE, L1);
        assertThat(rig.redis.entries).isEmpty();
    }

    @Test
    void anL2OnlyCacheKeepsNoCopyAndIsStillFenced() {
        FreshetCache<String, String> cache = open(100, Use.L2, null);
        assertThat(List.of(read(cache, "k"), read(cache, "k"), read(cache, "k")))
                .containsExactly(DATABASE, L2, L2);

        cache.get("overtaken", key -> {
            rig.outbox.add(new OutboxRow(0, "set", List.of(key)));
            rig.publish();
            return "old";
        });

        assertThat(cache.get("overtaken")).isNull();
    }

    @Test
    void bothLimitsOfL1Hold() {
        FreshetCache<String, String> cache = open(10, Use.L1, null);
        TieredCache<String, String> tiers = rig.node.open("set", KeyCodec.of(String.class), Codec.text());

        IntStream.range(0, 100).forEach(i -> read(cache, "small " + i));
        assertThat(tiers.statistics()).isEqualTo(new CacheStatistics(0, 100, 100, 90, 10));

        cache.clear();
        IntStream.range(0, 100).forEach(i -> cache.get("large " + i, key -> "x".repeat(300_000)));
        assertThat(tiers.statistics().size()).isEqualTo(3);
    }

    @Test
    void anySpellingReachesANormalisedKeyInBothLevels() {
        FreshetCache<String, String> cache = open(100, Use.BOTH, part -> part.toLowerCase(Locale.ROOT));
        assertThat(List.of(read(cache, "widget"), read(cache, "WIDGET"))).containsExactly(DATABASE, L1);

        // The sweeper looks for the writer's spelling, finds nothing, and moves the mark.
        rig.outbox.add(new OutboxRow(0, "set", List.of("Widget")));
        rig.publish();
        rig.redis.mark = new Mark(0, rig.claimed - 1);
        assertThat(read(cache, "widget")).isEqualTo(DATABASE);

        cache.invalidate("wIDGET");
        assertThat(read(cache, "widget")).isEqualTo(DATABASE);
        assertThat(rig.outbox.get(0).keys()).containsExactlyInAnyOrder("wIDGET", "widget");
    }

    @Test
    void aBatchLoaderMayAnswerInTheDatabasesSpelling() {
        FreshetCache<String, String> cache = open(100, Use.BOTH, part -> part.toLowerCase(Locale.ROOT));

        assertThat(cache.getAll(List.of("widget"), keys -> Map.of("Widget", "row")))
                .isEqualTo(Map.of("widget", "row"));
    }

    @Test
    void aCacheOpenedTwiceIsOneAndOtherCodecsShareItsInvalidations() {
        FreshetCache<Long, String> byNumber = rig.node.cache("cache", KeyCodec.of(Long.class), Codec.text());
        read(rig.cache, "7");
        assertThat(read(rig.open("cache"), "7")).isEqualTo(L1);

        byNumber.invalidate(7L);

        assertThat(read(rig.cache, "7")).isEqualTo(DATABASE);
    }

    @Test
    void openingACacheAgainAndAgainIsRefused() {
        assertThatThrownBy(() -> IntStream.range(0, 16).forEach(i -> rig.coldOpening()))
                .hasMessageContaining("Open it once");
    }

    @Test
    void aReloadSkipsBothLevelsAlsoForNestedReadsAndAnnouncesNothing() {
        FreshetCache<String, String> outer = rig.open("outer");
        rig.database.put("k", "old");
        outer.get("k", rig::get);
        rig.database.put("k", "changed unannounced");

        assertThat(outer.reload("k", rig::get)).isEqualTo("changed unannounced");
        assertThat(outer.get("k")).isEqualTo("changed unannounced");
        assertThat(rig.outbox).isEmpty();
    }
}
