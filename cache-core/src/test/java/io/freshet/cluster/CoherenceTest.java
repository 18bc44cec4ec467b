package io.freshet.cluster;

import static io.freshet.Source.DATABASE;
import static io.freshet.Source.L1;
import static io.freshet.Source.L2;
import static io.freshet.cluster.Cluster.until;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.Codec;
import io.freshet.FreshetCache;
import io.freshet.KeyCodec;
import io.freshet.Read;
import io.freshet.Version;
import io.freshet.log.Checksum;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Two healthy nodes and a publisher. Each test uses keys of its own. */
class CoherenceTest {

    private static final AtomicLong IDS = new AtomicLong();
    private static Cluster cluster;
    private static TestNode a;
    private static TestNode b;

    private final long id = IDS.addAndGet(10);

    @BeforeAll
    static void start() {
        cluster = new Cluster();
        cluster.publisher();
        a = cluster.node();
        b = cluster.node();
    }

    @AfterAll
    static void stop() throws Exception {
        cluster.close();
    }

    @Test
    void aValueComesFromTheDatabaseThenRedisThenL1() {
        assertThat(a.items.get(id)).isNull();
        assertThat(a.read(id)).isEqualTo(new Read<>("old", DATABASE));
        cluster.awaitInRedis(id);

        assertThat(b.read(id)).isEqualTo(new Read<>("old", L2));
        assertThat(b.read(id)).isEqualTo(new Read<>("old", L1));
        assertThat(b.items.get(id)).isEqualTo("old");
    }

    @Test
    void aWriteIsSeenAtOnceOnItsNodeAndWithItsVersionOnAnother() {
        for (int i = 0; i < 200; i++) {
            a.read(id);
            b.read(id);
            Version version = a.rename(id, "v" + i);

            assertThat(a.read(id).value()).isEqualTo("v" + i);
            assertThat(b.items.read(id, b::load, version).value()).isEqualTo("v" + i);
        }
    }

    @Test
    void aWriteEvictsOnOtherNodesAndLeavesOtherKeys() {
        b.read(id);
        b.read(id + 1);

        b.awaitApplied(a.rename(id, "new"));

        assertThat(b.read(id)).isEqualTo(new Read<>("new", DATABASE));
        assertThat(b.read(id + 1).source()).isEqualTo(L1);
    }

    @Test
    void absenceIsCachedUntilTheRowIsInserted() {
        long missing = 5000 + id;
        assertThat(a.read(missing)).isEqualTo(new Read<String>(null, DATABASE));
        cluster.awaitInRedis(missing);
        assertThat(b.read(missing)).isEqualTo(new Read<String>(null, L2));
        long ttl = cluster.redis(
                redis -> redis.ttl(cluster.redisKeys("}items," + missing).get(0)));
        assertThat(ttl).isBetween(1L, Cluster.CACHE.absentTtl().toSeconds());

        cluster.sql("INSERT INTO item VALUES (" + missing + ", 'new')");
        b.awaitApplied(a.items.invalidate(missing).version());

        assertThat(b.read(missing).value()).isEqualTo("new");
    }

    @Test
    void aClearEmptiesOneCacheEverywhereAndSparesTheOthers() {
        FreshetCache<Long, String> onA = a.node.cache("cleared", KeyCodec.of(Long.class), Codec.text());
        FreshetCache<Long, String> onB = b.node.cache("cleared", KeyCodec.of(Long.class), Codec.text());
        onA.get(id, a::load);
        onB.get(id, b::load);
        b.read(id + 1);

        cluster.rename(id, "new");
        Version version = onA.clear().version();

        assertThat(onA.get(id)).isNull();
        b.awaitApplied(version);
        assertThat(onB.get(id, b::load)).isEqualTo("new");
        assertThat(b.read(id + 1).source()).isEqualTo(L1);
    }

    @Test
    void anIntegerKeyAndALongKeyAreTheSameEntry() {
        FreshetCache<Integer, String> onA = a.node.cache("typed", KeyCodec.of(Integer.class), Codec.text());
        FreshetCache<Long, String> onB = b.node.cache("typed", KeyCodec.of(Long.class), Codec.text());
        onB.get(42L, key -> "old");

        b.awaitApplied(onA.invalidate(42).version());

        assertThat(onB.get(42L)).isNull();
    }

    @Test
    void awkwardKeysSurviveTheOutboxTheLogAndRedis() {
        FreshetCache<String, String> onA = a.node.cache("a, {b}: ü", KeyCodec.of(String.class), Codec.text());
        FreshetCache<String, String> onB = b.node.cache("a, {b}: ü", KeyCodec.of(String.class), Codec.text());
        List<String> keys = List.of("", "a\nb", "a,b", "\\N", "nul\0", "'; DROP TABLE item; --", "{7}", "商品😀", "\r");
        for (String key : keys) {
            onA.get(key, same -> "old " + same);
            until(() -> ("old " + key).equals(onB.get(key)));
        }

        for (String key : keys) {
            assertThat(onB.get(key)).isEqualTo("old " + key);
            b.awaitApplied(onA.invalidate(key).version());
            assertThat(onB.get(key)).isNull();
        }
    }

    @Test
    void aBatchTakesEachKeyFromItsNearestLevelAndLoadsTheRestAtOnce() {
        b.read(id);
        a.read(id + 1);
        cluster.awaitInRedis(id + 1);
        List<Set<Long>> calls = new ArrayList<>();

        Map<Long, Read<String>> answers = b.items.readAll(
                List.of(id + 3, id, id + 1, id + 2, id),
                missing -> {
                    calls.add(Set.copyOf(missing));
                    return Map.of(id + 2, "loaded");
                },
                null);

        assertThat(calls).containsExactly(Set.of(id + 2, id + 3));
        assertThat(answers)
                .containsExactly(
                        Map.entry(id + 3, new Read<>(null, DATABASE)),
                        Map.entry(id, new Read<>("old", L1)),
                        Map.entry(id + 1, new Read<>("old", L2)),
                        Map.entry(id + 2, new Read<>("loaded", DATABASE)));
    }

    @Test
    void tooManyKeysInOneWriteBecomeAClear() {
        FreshetCache<Long, String> onA = a.node.cache("bulk", KeyCodec.of(Long.class), Codec.text());
        FreshetCache<Long, String> onB = b.node.cache("bulk", KeyCodec.of(Long.class), Codec.text());
        onB.get(-1L, key -> "unrelated");

        b.awaitApplied(
                onA.invalidateAll(LongStream.range(0, 20_000).boxed().toList()).version());
        assertThat(onB.get(-1L)).isEqualTo("unrelated");

        b.awaitApplied(
                onA.invalidateAll(LongStream.range(0, 200_000).boxed().toList()).version());
        assertThat(onB.get(-1L)).isNull();
    }

    @Test
    void anotherApplicationSharesInvalidationsButNotEntries() {
        TestNode other = cluster.start(cluster.connect(), "another application");
        other.awaitFresh();
        a.read(id);
        cluster.awaitInRedis(id);

        assertThat(other.read(id).source()).isEqualTo(DATABASE);
        other.awaitApplied(a.rename(id, "new"));
        assertThat(other.read(id).value()).isEqualTo("new");
    }

    @Test
    void garbageInRedisIsAMiss() {
        a.read(id);
        a.read(id + 1);
        cluster.awaitInRedis(id);
        cluster.awaitInRedis(id + 1);
        String first = cluster.redisKeys("}items," + id).get(0);
        String second = cluster.redisKeys("}items," + (id + 1)).get(0);
        cluster.redis(redis -> redis.set(first, new byte[] {1, 2, 3}));
        cluster.redis(redis -> redis.del(second) + redis.lpush(second, new byte[] {1}));

        assertThat(b.read(id)).isEqualTo(new Read<>("old", DATABASE));
        assertThat(b.read(id + 1)).isEqualTo(new Read<>("old", DATABASE));
    }

    @Test
    void anEntryWithOneWrongBitInItsValueIsAMiss() {
        a.read(id);
        cluster.awaitInRedis(id);
        String key = cluster.redisKeys("}items," + id).get(0);
        byte[] entry = cluster.redis(redis -> redis.get(key));
        entry[entry.length - Checksum.BYTES - 1] ^= 1;
        cluster.redis(redis -> redis.set(key, entry));

        assertThat(b.read(id)).isEqualTo(new Read<>("old", DATABASE));
    }

    @Test
    void publishedRowsLeaveTheOutbox() {
        a.awaitApplied(a.rename(id, "new"));

        until(() -> cluster.query("SELECT count(*) FROM freshet_log.outbox").equals("0"));
        until(() -> a.meters.get("freshet.writes.pending").gauge().value() == 0);
    }
}
