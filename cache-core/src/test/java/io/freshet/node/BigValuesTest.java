package io.freshet.node;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.Codec;
import io.freshet.FreshetCache;
import io.freshet.KeyCodec;
import io.freshet.Read;
import io.freshet.Source;
import io.freshet.shared.Content;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class BigValuesTest {
    private final Rig rig = new Rig();

    private Content stored() {
        return rig.redis.entries.values().iterator().next().content();
    }

    @Test
    void aLargeValueIsCompressedInRedisAndReadBackWhole() {
        String value = "a row of a report; ".repeat(5000);
        rig.cache.get("k", key -> value);

        assertThat(stored().bytes().length).isLessThan(value.length() / 10);
        assertThat(rig.coldOpening().read("k", rig::load, null)).isEqualTo(new Read<>(value, Source.L2));
        assertThat(rig.gauge("l1.bytes")).isGreaterThan(2 * value.length());
    }

    @Test
    void smallOrIncompressibleValuesAreLeftAsTheyAre() {
        byte[] noise = new byte[100_000];
        new Random(1).nextBytes(noise);
        rig.node
                .cache("bytes", KeyCodec.of(String.class), Codec.<byte[]>of("bytes", byte[]::clone, byte[]::clone))
                .get("k", key -> noise);
        rig.cache.get("k", key -> "x".repeat(16 << 10));

        assertThat(rig.redis.entries.values())
                .hasSize(2)
                .allMatch(entry -> entry.content().kind() == Content.Kind.VALUE);
    }

    @Test
    void anOversizedValueIsReturnedNotCachedAndCounted() {
        rig.caches.put("cache", Rig.settings().maxValueBytes(2000).build());
        FreshetCache<String, String> cache = rig.coldOpening();

        assertThat(cache.get("over", key -> "x".repeat(2001))).hasSize(2001);
        cache.get("at", key -> "x".repeat(2000));

        assertThat(cache.get("over")).isNull();
        assertThat(cache.get("at")).isNotNull();
        assertThat(rig.count("copies.oversized")).isEqualTo(1);
    }

    @Test
    void anEntryThatIsDamagedOrExpandsPastTheLimitIsAMiss() {
        rig.cache.get("k", key -> "x".repeat(100_000));
        rig.caches.put("cache", Rig.settings().maxValueBytes(50_000).build());
        assertThat(rig.coldOpening().get("k")).isNull();

        rig.caches.clear();
        Arrays.fill(stored().bytes(), 4, 12, (byte) -1);
        assertThat(rig.coldOpening().get("k")).isNull();
        Arrays.fill(stored().bytes(), 0, 4, (byte) 0x7f);
        assertThat(rig.coldOpening().get("k")).isNull();
    }
}
