package io.freshet.spring.cache;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.Keys;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.cache.interceptor.SimpleKey;

class CacheKeyTest {
    @Test
    void theShortWayForPlainArgumentsGivesTheKeyOfEveryOtherRoute() {
        List<Object> values = Arrays.asList(
                7L,
                -7,
                Long.MIN_VALUE,
                "7",
                "07",
                "-0",
                "",
                "a,b",
                "\0x",
                "\uD83D\uDE00",
                "x".repeat(1350),
                "x".repeat(5000),
                7.0,
                null);
        for (Object first : values) {
            for (Object second : values) {
                CacheKey key = CacheKey.ofArguments(new Object[] {first, second});

                assertThat(key).isEqualTo(CacheKey.of(new SimpleKey(first, second)));
                assertThat(CacheKey.CODEC.fromParts(Keys.split(Keys.join(CacheKey.CODEC.toParts(key.canonical())))))
                        .isEqualTo(key.canonical());
            }
        }
        assertThat(CacheKey.ofArguments(new Object[0])).isEqualTo(CacheKey.of(SimpleKey.EMPTY));
    }
}
