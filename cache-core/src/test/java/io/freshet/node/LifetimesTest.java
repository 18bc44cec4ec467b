package io.freshet.node;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.FreshetCache;
import io.freshet.Read;
import io.freshet.Source;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Jitter, sliding expiry, refresh ahead and logical expiry. The TTL is ten minutes. */
class LifetimesTest {
    private final Rig rig = new Rig();
    private final Queue<Runnable> background = new ArrayDeque<>();

    private FreshetCache<String, String> open(CacheSettingsBuilder settings) {
        rig.caches.put("cache", settings.build());
        rig.workers = background::add;
        rig.database.put("k", "old");
        return rig.coldOpening();
    }

    private Read<String> read(FreshetCache<String, String> cache) {
        return cache.read("k", rig::load, null);
    }

    private void pass(Duration time) {
        rig.pass(time);
        rig.catchUp();
    }

    private void runBackground() {
        while (!background.isEmpty()) {
            background.remove().run();
        }
    }

    @Test
    void keysFilledTogetherExpireEvenlyOverTheLastTenthOfTheTtl() {
        FreshetCache<String, String> cache = open(CacheSettings.builder().ttl(Rig.TTL));
        List<String> keys = IntStream.range(0, 6000).mapToObj(Integer::toString).toList();
        keys.forEach(key -> cache.get(key, same -> "value"));

        pass(ofMinutes(9));
        for (int left = 6000; left >= 0; left -= 1000) {
            assertThat(keys.stream().filter(key -> cache.get(key) != null).count())
                    .isBetween(left == 6000 ? 6000L : left - 150L, left == 0 ? 0L : left + 150L);
            pass(ofSeconds(10));
        }
    }

    @Test
    void absencesAreJitteredToo() {
        FreshetCache<String, String> cache = open(CacheSettings.builder());
        IntStream.range(0, 1000).forEach(key -> cache.get("none" + key, rig::load));

        pass(Duration.ofMillis(28_500));
        IntStream.range(0, 1000).forEach(key -> cache.get("none" + key, rig::load));

        assertThat(rig.loads.get() - 1000).isBetween(400, 600);
    }

    @Test
    void readsExtendAValueUpToItsMaximumWithFewWritesToRedis() {
        FreshetCache<String, String> cache = open(Rig.settings().maxTtl(ofMinutes(30)));
        for (int second = 0; second < 29 * 60; second++) {
            read(cache);
            pass(ofSeconds(1));
        }
        assertThat(rig.loads).hasValue(1);
        assertThat(rig.redis.extensions.get()).isBetween(2, 25);

        pass(ofSeconds(61));
        assertThat(read(cache).source()).isEqualTo(Source.DATABASE);
    }

    @Test
    void aValueThatIsNoLongerReadLapses() {
        FreshetCache<String, String> cache = open(Rig.settings().maxTtl(ofMinutes(60)));
        read(cache);
        pass(ofMinutes(5));
        read(cache);

        pass(ofMinutes(10).plusSeconds(1));

        assertThat(read(cache).source()).isEqualTo(Source.DATABASE);
    }

    @Test
    void anExtensionServesOtherNodesToo() {
        FreshetCache<String, String> cache = open(Rig.settings().maxTtl(ofMinutes(60)));
        read(cache);
        pass(ofMinutes(5));
        read(cache);
        pass(ofMinutes(8));

        assertThat(read(rig.coldOpening()).source()).isEqualTo(Source.L2);
    }

    @Test
    void aCopyIsNotExtendedWithoutItsEntry() {
        FreshetCache<String, String> cache = open(Rig.settings().maxTtl(ofMinutes(60)));
        read(cache);
        rig.redis.entries.clear();
        pass(ofMinutes(5));
        assertThat(read(cache).source()).isEqualTo(Source.L1);

        pass(ofMinutes(5));

        assertThat(read(cache).source()).isEqualTo(Source.DATABASE);
    }

    @Test
    void aCacheWithoutRedisExtendsItsOwnCopies() {
        FreshetCache<String, String> cache =
                open(Rig.settings().maxTtl(ofMinutes(60)).use(CacheSettings.Use.L1));
        for (int i = 0; i < 8; i++) {
            read(cache);
            pass(ofMinutes(6));
        }
        assertThat(rig.loads).hasValue(1);
    }

    @Test
    void aCopyFromRedisExpiresWithItsEntry() {
        read(open(Rig.settings()));
        pass(ofMinutes(9));
        FreshetCache<String, String> other = rig.coldOpening();
        assertThat(read(other).source()).isEqualTo(Source.L2);

        pass(ofSeconds(61));

        assertThat(read(other).source()).isEqualTo(Source.DATABASE);
    }

    @Test
    void aReadNearTheEndStartsOneRefreshAndDoesNotWaitForIt() {
        FreshetCache<String, String> cache = open(Rig.settings().refreshAhead(0.2));
        read(cache);
        rig.database.put("k", "undeclared");
        pass(ofMinutes(7));
        read(cache);
        assertThat(background).isEmpty();

        pass(ofMinutes(2));
        for (int i = 0; i < 5; i++) {
            assertThat(read(cache)).isEqualTo(new Read<>("old", Source.L1));
            pass(ofSeconds(2));
        }
        runBackground();

        pass(ofMinutes(2));
        assertThat(read(cache)).isEqualTo(new Read<>("undeclared", Source.L1));
        assertThat(rig.loads).hasValue(2);
    }

    @Test
    void aRefreshTakesAnotherNodesResultFromRedis() {
        FreshetCache<String, String> one = open(Rig.settings().refreshAhead(0.2));
        FreshetCache<String, String> other = rig.coldOpening();
        read(one);
        read(other);
        pass(ofMinutes(9));
        for (FreshetCache<String, String> cache : List.of(one, other)) {
            read(cache);
            runBackground();
        }

        pass(ofMinutes(2));

        assertThat(read(other).source()).isEqualTo(Source.L1);
        assertThat(rig.loads).hasValue(2);
    }

    @Test
    void aRefreshThatAWriteOvertakesIsNotStored() {
        FreshetCache<String, String> cache = open(Rig.settings().refreshAhead(0.2));
        read(cache);
        pass(ofMinutes(9));
        cache.get("k", key -> {
            String read = rig.load(key);
            rig.writeElsewhere("k", "new");
            rig.publish();
            return read;
        });
        runBackground();

        assertThat(read(cache)).isEqualTo(new Read<>("new", Source.DATABASE));
    }

    @Test
    void aFailedRefreshIsRepeatedAfterAPause() {
        FreshetCache<String, String> cache = open(Rig.settings().refreshAhead(0.2));
        read(cache);
        pass(ofMinutes(9));
        assertThat(cache.get("k", key -> {
                    throw new IllegalStateException();
                }))
                .isEqualTo("old");
        runBackground();
        read(cache);
        assertThat(background).isEmpty();

        pass(ofSeconds(1));
        read(cache);
        runBackground();

        assertThat(rig.loads).hasValue(2);
        assertThat(rig.count("refreshes.failed")).isEqualTo(1);
        assertThat(rig.count("refreshes")).isEqualTo(1);
    }

    @Test
    void aWritingTransactionStartsNoRefreshAndGetsNoExpiredValue() {
        FreshetCache<String, String> cache =
                open(Rig.settings().refreshAhead(0.2).serveExpired(ofMinutes(5)));
        read(cache);
        pass(ofMinutes(9));
        rig.begin(false);

        assertThat(read(cache).source()).isEqualTo(Source.L1);
        pass(ofMinutes(2));
        assertThat(read(cache).source()).isEqualTo(Source.DATABASE);
        assertThat(background).isEmpty();
    }

    @Test
    void aMethodThatChangesDataStartsNoRefresh() {
        FreshetCache<String, String> cache = open(Rig.settings().refreshAhead(0.2));
        read(cache);
        pass(ofMinutes(9));

        rig.open("other").update("k", () -> read(cache).value());

        assertThat(background).isEmpty();
    }

    @Test
    void aRefreshIsAsOldAsTheSnapshotThatItsLoaderMayHold() {
        FreshetCache<String, String> cache = open(Rig.settings().refreshAhead(0.2));
        read(cache);
        pass(ofMinutes(9));
        rig.begin(true);
        cache.get("k", key -> "old");
        rig.commit();
        rig.writeElsewhere("k", "new");
        rig.publish();

        runBackground();

        assertThat(read(cache).value()).isEqualTo("new");
    }

    @Test
    void anExpiredValueIsServedFromEitherLevelWhileItIsReplaced() {
        FreshetCache<String, String> cache = open(Rig.settings().serveExpired(ofMinutes(5)));
        read(cache);
        rig.database.put("k", "undeclared");
        pass(ofMinutes(12));

        assertThat(cache.get("k")).as("without a loader").isNull();
        assertThat(read(cache)).isEqualTo(new Read<>("old", Source.L1));
        assertThat(read(rig.coldOpening())).isEqualTo(new Read<>("old", Source.L2));
        runBackground();

        assertThat(read(cache)).isEqualTo(new Read<>("undeclared", Source.L1));
        assertThat(rig.loads).hasValue(2);
    }

    @Test
    void anExpiredValueIsNotServedPastItsGraceNorOnceInvalidatedNorWhileDegraded() {
        FreshetCache<String, String> cache = open(Rig.settings().serveExpired(ofMinutes(5)));
        read(cache);
        pass(ofMinutes(15).plusSeconds(1));
        assertThat(read(cache).source()).isEqualTo(Source.DATABASE);

        pass(ofMinutes(12));
        rig.writeElsewhere("k", "new");
        rig.publish();
        assertThat(read(cache)).isEqualTo(new Read<>("new", Source.DATABASE));

        rig.pass(ofMinutes(12));
        rig.probe();
        assertThat(read(cache).source()).isEqualTo(Source.DATABASE);
    }

    @Test
    void aBatchRefreshesItsDueKeysInOneCall() {
        FreshetCache<String, String> cache = open(Rig.settings().refreshAhead(0.2));
        List<Set<String>> calls = new ArrayList<>();
        Function<Set<String>, Map<String, String>> loader = keys -> {
            calls.add(Set.copyOf(keys));
            return keys.stream().collect(Collectors.toMap(key -> key, key -> "value"));
        };
        cache.getAll(List.of("a", "b"), loader);
        pass(ofMinutes(9));

        cache.getAll(List.of("a", "b", "c"), loader);
        runBackground();

        assertThat(calls).containsExactly(Set.of("a", "b"), Set.of("c"), Set.of("a", "b"));
    }

    @Test
    void lapsedCopiesLeaveTheHeap() {
        read(open(Rig.settings().staleIfError(ofMinutes(5))));
        pass(ofMinutes(14));
        rig.step("tidy");
        assertThat(rig.gauge("l1.entries")).isEqualTo(1);

        pass(ofMinutes(2));
        rig.step("tidy");

        assertThat(rig.gauge("l1.entries")).isZero();
    }
}
