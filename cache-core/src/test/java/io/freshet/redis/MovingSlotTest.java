package io.freshet.redis;

import static io.freshet.redis.Client.SHELF;
import static io.freshet.redis.Client.entry;
import static io.freshet.redis.Client.missing;
import static io.freshet.shared.LockState.NONE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.freshet.shared.SharedEntries.Found;
import io.freshet.testing.RedisCluster;
import io.freshet.testing.SecureRedis;
import io.freshet.testing.Servers;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** A slot that moves costs its own bucket's keys and nothing else. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class MovingSlotTest {

    private static final List<String> KEYS =
            IntStream.range(0, 500).mapToObj(i -> "" + i).toList();

    private RedisCluster cluster;
    private SecureRedis from;
    private SecureRedis to;
    private Client client;

    /** The first of its primary, which is the one that checks try first. */
    private int bucket;

    private int slot;
    private String key;

    @BeforeAll
    void start() {
        assumeTrue(Servers.areLocal());
        cluster = RedisCluster.start(Client.CERTIFICATE);
        cluster.servers().forEach(Client::admit);
        from = cluster.servers().get(1);
        to = cluster.servers().get(2);
    }

    @BeforeEach
    void chooseBucket() {
        client = new Client(from, true);
        bucket = IntStream.range(0, RedisKeys.BUCKETS)
                .filter(each -> from.run("EXISTS", "{" + each + "}").equals("0"))
                .findFirst()
                .orElseThrow();
        slot = RedisKeys.slot(bucket);
        key = KEYS.stream()
                .filter(each -> Client.place(each).bucket() == bucket)
                .findFirst()
                .orElseThrow();
        from.order("SET", new String(Client.NAMES.mark(bucket), UTF_8), "unreadable");
        client.fill(key, entry(5));
    }

    @AfterEach
    void disconnect() {
        client.close();
    }

    @AfterAll
    void stop() {
        if (cluster != null) {
            cluster.close();
        }
    }

    private void assertOnlyTheBucketIsLeftOut() {
        assertThat(client.read(SHELF, KEYS, missing(5, 0)).keySet())
                .hasSameElementsAs(KEYS.stream()
                        .filter(each -> Client.place(each).bucket() != bucket)
                        .toList());
        assertThat(client.redis.isAvailable()).isTrue();
        client.checkShards();
        assertThat(client.redis.isAvailable()).isTrue();
    }

    @Test
    void aSlotThatIsHalfMovedOrGoneOpensNoBreaker() {
        cluster.moveSlot(slot, from, to, () -> {
            assertOnlyTheBucketIsLeftOut();
            cluster.moveKeys(from, to, List.of(new String(Client.place(key).key(), UTF_8)));
            assertOnlyTheBucketIsLeftOut();
        });
        assertOnlyTheBucketIsLeftOut();

        client.reroute();
        assertThat(client.read(key, null).entry()).isNotNull();
    }

    @Test
    void aSlotWithoutAnOwnerOpensNoBreaker() {
        from.order("CLUSTER", "DELSLOTS", slot);
        try {
            assertOnlyTheBucketIsLeftOut();
        } finally {
            from.order("CLUSTER", "ADDSLOTS", slot);
        }
    }

    @Test
    void locksAreOutOfReachWhileTheirEntriesAreStillReadAndFilled() {
        cluster.moveSlot(slot, from, to, () -> {
            Found outdated = client.read(key, missing(6, 6));
            assertThat(outdated.entry()).isNotNull();
            assertThat(outdated.lock()).isEqualTo(NONE);
            from.order("CONFIG", "RESETSTAT");

            client.fill(key, entry(6));

            assertThat(client.read(key, null).entry().asOf()).isEqualTo(6);
            assertThat(from.run("INFO", "commandstats")).containsPattern("cmdstat_evalsha:.*failed_calls=0");
        });
    }

    @Test
    void aNodeThatConnectsDuringAMoveTeachesItsReadFirst() {
        cluster.moveSlot(slot, from, to, () -> {
            from.order("SCRIPT", "FLUSH");

            new Client(from, true).close();

            assertThat(from.run("SCRIPT", "EXISTS", Script.READ.digest)).isEqualTo("1");
        });
    }
}
