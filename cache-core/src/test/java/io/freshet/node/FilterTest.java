package io.freshet.node;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.FreshetCache;
import io.freshet.Source;
import io.freshet.log.OutboxRow;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The Bloom filter answers only while it cannot be wrong. */
class FilterTest {
    private final Rig rig = new Rig();
    private Runnable afterSnapshot = () -> {};

    private final FreshetCache<String, String> cache = rig.cache.filtered(each -> {
        List<String> snapshot = List.copyOf(rig.database.keySet());
        afterSnapshot.run();
        snapshot.forEach(each);
    });

    private String get(String key) {
        return cache.get(key, rig::load);
    }

    private boolean isInUse() {
        return cache.read(UUID.randomUUID().toString(), key -> null, null).source() == Source.L1;
    }

    private void build() {
        rig.step("filter");
        assertThat(isInUse()).isTrue();
    }

    @Test
    void absentKeysReachNeitherRedisNorTheLoaderOnceItIsBuilt() {
        rig.database.put("k", "value");
        afterSnapshot = () -> assertThat(isInUse()).isFalse();
        build();
        rig.redis.reads.set(0);

        assertThat(get("none")).isNull();
        assertThat(cache.getAll(List.of("a", "b"), keys -> Map.of("a", "unasked")))
                .isEmpty();
        assertThat(cache.async().get("c", key -> completedFuture("unasked"))).isCompletedWithValue(null);

        assertThat(rig.redis.reads).hasValue(0);
        assertThat(get("k")).isEqualTo("value");
        assertThat(rig.loads).hasValue(1);
    }

    @Test
    void itLearnsAnInsertionFromTheLogAlsoDuringTheScan() {
        afterSnapshot = () -> {
            rig.writeElsewhere("during", "value");
            rig.publish();
        };
        build();
        rig.writeElsewhere("after", "value");
        rig.publish();

        assertThat(get("during")).isEqualTo("value");
        assertThat(get("after")).isEqualTo("value");
    }

    @Test
    void anOwnInsertionIsSeenBeforeItsRound() {
        build();
        rig.database.put("k", "value");
        cache.invalidate("k");

        assertThat(get("k")).isEqualTo("value");
    }

    @Test
    void anOwnInsertionThatCommitsDuringTheScanIsLearnt() {
        cache.invalidate("k");
        build();
        rig.database.put("k", "value");
        rig.publish();

        assertThat(get("k")).isEqualTo("value");
    }

    @Test
    void aTransactionSeesItsInsertionBeforeItHasAnnouncedIt() {
        build();
        rig.begin(false);
        assertThat(cache.get("k", key -> "uncommitted")).isEqualTo("uncommitted");
    }

    @Test
    void aClearPutsItOutOfUseUntilTheNextScan() {
        build();
        rig.database.put("k", "value");
        cache.clear();
        assertThat(isInUse()).isFalse();
        rig.publish();
        assertThat(isInUse()).isFalse();

        build();
        assertThat(get("k")).isEqualTo("value");
    }

    @Test
    void aClearDuringTheScanSpoilsIt() {
        afterSnapshot = () -> {
            rig.outbox.add(new OutboxRow(0, "cache", null));
            rig.publish();
        };
        rig.step("filter");
        assertThat(isInUse()).isFalse();
    }

    @Test
    void aGapOrANewLogPutsItOutOfUse() {
        build();
        rig.publishUnseen();
        rig.publish();
        assertThat(isInUse()).isFalse();

        build();
        rig.logId = 9;
        rig.claimed = 1;
        rig.catchUp();
        assertThat(isInUse()).isFalse();
    }

    @Test
    void itIsNotAskedWhileTheNodeIsDegradedAndNeedsNoScanAfterwards() {
        build();
        rig.writeElsewhere("k", "value");
        rig.pass(Rig.BOUND);
        rig.probe();
        assertThat(get("k")).isEqualTo("value");

        rig.catchUp();
        assertThat(isInUse()).isTrue();
    }

    @Test
    void aTagOfTheAbsenceAnnouncesAnInsertionToo() {
        FreshetCache<String, String> tagged = cache.tagged((key, value) -> List.of("all"));
        build();
        assertThat(tagged.read("k", rig::load, null).source()).isEqualTo(Source.L1);
        rig.database.put("k", "value");
        rig.node.invalidateTags(List.of("all"));
        rig.publish();

        assertThat(tagged.get("k", rig::load)).isEqualTo("value");
    }

    @Test
    void aScanThatFailsHalfWayIsNotUsed() {
        FreshetCache<String, String> failing = rig.open("other").filtered(each -> {
            each.accept("a");
            throw new SQLException();
        });
        rig.step("filter");
        assertThat(failing.get("b", key -> "value")).isEqualTo("value");
    }

    @Test
    void anUndeclaredInsertionIsFoundAfterATtl() {
        build();
        rig.database.put("k", "value");
        rig.step("filter");
        assertThat(get("k")).isNull();

        rig.pass(Rig.TTL);
        rig.catchUp();
        build();

        assertThat(get("k")).isEqualTo("value");
    }

    @Test
    void itGrowsWithoutLosingKeysOrPrecision() {
        GrowingBloomFilter filter = new GrowingBloomFilter(0);
        IntStream.range(0, 500_000).forEach(key -> filter.add("in" + key));

        assertThat(IntStream.range(0, 500_000).allMatch(key -> filter.mightContain("in" + key)))
                .isTrue();
        assertThat(IntStream.range(0, 100_000)
                        .filter(key -> filter.mightContain("out" + key))
                        .count())
                .isLessThan(200);
    }
}
