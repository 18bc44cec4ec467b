package io.freshet.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.freshet.FreshetCache;
import io.freshet.MisconfigurationException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which copies the auditor reloads, how often, and what that must leave alone. */
class AuditLimitsTest extends OnAuditedRig {
    private final List<String> reloaded = new ArrayList<>();

    private List<String> cached(int count) {
        List<String> keys = IntStream.range(0, count).mapToObj(i -> "key " + i).toList();
        keys.forEach(key -> rig.database.put(key, "v"));
        keys.forEach(this::get);
        return keys;
    }

    private void hit(String key) {
        cache.get(key, same -> {
            reloaded.add(key);
            return rig.database.get(key);
        });
    }

    /** The auditor looks far more often than it would ask to. */
    private void readFor(int seconds, List<String> keys) {
        for (int tenth = 0; tenth < 10 * seconds; tenth++) {
            after(INTERVAL.dividedBy(10));
            keys.forEach(this::hit);
        }
    }

    @Test
    void aCacheIsNotAuditedUnlessItAsks() {
        FreshetCache<String, String> plain = rig.open("plain");

        keepReading(() -> plain.get("k", rig::load));

        assertThat(rig.loads).hasValue(1);
        assertThat(rig.meters.find("freshet.audits").tag("cache", "plain").meters())
                .isEmpty();
    }

    @Test
    void oneReloadInAnIntervalGoesRoundAllKeys() {
        List<String> keys = cached(20);

        readFor(30, keys);

        assertThat(reloaded).hasSizeBetween(27, 32).containsAll(keys);
    }

    @Test
    void theFewKeysInUseAreFoundAmongManyThatAreNot() {
        List<String> keys = cached(2000);

        keepReading(() -> hit(keys.get(1234)));

        assertThat(reloaded).isNotEmpty();
    }

    @Test
    void picksThatAreAllReadAtOnceStillKeepToTheRate() {
        List<String> keys = cached(200);
        keepReading(() -> {});

        keys.forEach(this::hit);

        assertThat(reloaded).hasSize(2);
    }

    @Test
    void halfTheReloadsGoToKeysLatelyInvalidated() {
        List<String> keys = cached(2000);
        List<String> written = keys.subList(1000, 1020);
        cache.invalidateAll(written);
        rig.publish();
        written.forEach(this::get);

        readFor(20, keys);

        assertThat(reloaded.stream().filter(written::contains)).hasSizeBetween(9, 11);
        assertThat(reloaded).hasSizeBetween(18, 22);
    }

    @Test
    void aReloadStoresNothingAndIsInNoStatistics() {
        FreshetCache<String, String> parts = rig.open("parts");
        cache.get("k", key -> "of old");
        Map<String, ?> inRedis = Map.copyOf(rig.redis.entries);
        after(INTERVAL);

        cache.get("k", key -> "of " + parts.get(key, rig::load));

        assertThat(outcomes()).isEqualTo(Map.of("same", 1));
        assertThat(rig.redis.entries).isEqualTo(inRedis);
        assertThat(rig.gauge("l1.entries")).isOne();
        assertThat(rig.meters.get("freshet.reads").functionCounters().stream().mapToDouble(reads -> reads.count()))
                .filteredOn(reads -> reads > 0)
                .containsExactly(1.0, 1.0);
        assertThat(rig.meters.get("freshet.loads").timers().stream()
                        .mapToLong(loads -> loads.count())
                        .sum())
                .isOne();
    }

    @ParameterizedTest
    @CsvSource({"true, 100", "false, 0"})
    void anAuditGivesUpOnTooManyNestedLoadsAndOnACacheThatIsNotAudited(boolean audited, int loads) {
        rig.caches.put("rates", Rig.settings().audit(audited).build());
        FreshetCache<String, String> rates = rig.open("rates");
        Function<String, String> sum = key -> IntStream.range(0, 20_000)
                .mapToObj(line -> rates.get("k", rig::load))
                .reduce((first, last) -> last)
                .orElseThrow();
        cache.get("sum", sum);
        rig.loads.set(0);
        for (int turn = 0; turn < 4 && outcomes().isEmpty(); turn++) {
            after(INTERVAL);
            cache.get("sum", sum);
        }

        assertThat(outcomes()).isEqualTo(Map.of("skipped", 1));
        assertThat(rig.loads).hasValue(loads);
    }

    @Test
    void nestedLoadsCountAgainstTheRate() {
        FreshetCache<String, String> parts = rig.open("parts");
        Function<String, String> build =
                key -> parts.get("a", rig::load) + parts.get("b", rig::load) + parts.get("c", rig::load);
        cache.get("k", build);

        keepReading(() -> cache.get("k", build));

        assertThat(outcomes()).isEqualTo(Map.of("same", 3));
    }

    @Test
    void aPickNeitherExtendsACopyNorOutlastsOneRead() {
        use(new Rig(), Rig.settings().audit(true).maxTtl(Duration.ofHours(1)).build());
        get();
        after(Duration.ofSeconds(30));

        assertThat(cache.get("k")).isEqualTo("old");
        get();

        assertThat(rig.loads).hasValue(1);
        assertThat(rig.count("copies.extended")).isZero();
    }

    @Test
    void noReaderWaitsForAReload() {
        List<Runnable> jobs = new ArrayList<>();
        get();
        after(INTERVAL);
        rig.workers = jobs::add;

        assertThat(get()).isEqualTo("old");

        assertThat(rig.loads).hasValue(1);
        jobs.remove(0).run();
        assertThat(rig.loads).hasValue(2);
    }

    @Test
    void oneReloadRunsAtATimeUntilItIsGivenUp() {
        List<String> keys = cached(5);
        keepReading(() -> {});
        var unused = cache.async().get(keys.get(0), key -> new CompletableFuture<>());
        assertThat(rig.gauge("loads.running")).isOne();

        readFor(9, keys);
        assertThat(reloaded).isEmpty();

        readFor(3, keys);
        assertThat(outcomes()).containsOnlyKeys("failed", "same");
        assertThat(rig.gauge("loads.running")).isZero();
    }

    @Test
    void aReloadLeavesHalfTheCapToReaders() throws Exception {
        use(new Rig(4, Duration.ofSeconds(30)), AUDITED);
        get();
        StalledLoad first = new StalledLoad(rig, "a");
        after(INTERVAL);
        get();
        StalledLoad second = new StalledLoad(rig, "b");
        after(INTERVAL.multipliedBy(2));
        rig.step("auditor");
        get();
        first.resume();
        second.resume();

        assertThat(outcomes()).isEqualTo(Map.of("same", 1, "skipped", 1));
        assertThat(rig.count("loads.refused")).isZero();
    }

    @Test
    void aReloadTakesNoTurnOfTheRateThatReadersAreUsing() {
        use(new Rig(new LoadLimits(64, Duration.ofSeconds(10), 100, Duration.ZERO)), AUDITED);
        get();
        after(INTERVAL);
        get("missing");

        get();

        assertThat(outcomes()).isEqualTo(Map.of("skipped", 1));
    }

    @Test
    void aDegradedNodeReloadsNothing() {
        rig.pass(Rig.BOUND.minusMillis(100));
        get();
        rig.step("auditor");
        rig.pass(Duration.ofMillis(200));

        assertThat(get()).isEqualTo("old");

        assertThat(rig.node.freshness().degraded()).isTrue();
        assertThat(rig.loads).hasValue(1);
    }

    @Test
    void aWritingTransactionLendsNoLoader() {
        get();

        keepReading(() -> {
            rig.begin(false);
            get();
            rig.commit();
        });

        assertThat(rig.loads).hasValue(1);
    }

    @Test
    void norDoesOneWhoseSnapshotIsOlderThanTheCopy() {
        Transaction snapshot = rig.begin(true);
        rig.transaction.remove();
        rig.writeElsewhere("k", "new");
        rig.publish();
        get();
        rig.transaction.set(snapshot);

        keepReading(() -> cache.get("k", key -> "old"));

        assertThat(outcomes()).isEmpty();
    }

    @Test
    void suspectsAreBounded() {
        Duration interval = Duration.ofMillis(1);
        use(new Rig(new LoadLimits(64, Duration.ofSeconds(10), 0, Duration.ZERO, interval)), AUDITED);
        List<String> keys = cached(300);
        rig.database.clear();

        for (int turn = 0; turn < 600; turn++) {
            after(interval);
            keys.forEach(this::hit);
        }

        assertThat(reloaded).containsAll(keys);
        assertThat(outcomes()).isEqualTo(Map.of("skipped", reloaded.size() - 256));
    }

    @Test
    void anIntervalOutOfRangeIsRefused() {
        assertThatThrownBy(() -> new LoadLimits(64, INTERVAL, 0, Duration.ZERO, Duration.ZERO))
                .isInstanceOf(MisconfigurationException.class)
                .hasMessageContaining("loads.audit-interval");
    }
}
