package io.freshet.cluster;

import static io.freshet.Source.DATABASE;
import static io.freshet.Source.L2;
import static io.freshet.cluster.Cluster.until;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.Read;
import io.freshet.Version;
import io.freshet.testing.Link;
import io.freshet.testing.Redis;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What a node that starts late, and knows nothing of earlier writes, finds in Redis. */
@Tag("long")
class SweeperTest {

    private static final long WRITTEN = 1;
    private static final long UNTOUCHED = 2;

    private final Cluster cluster = new Cluster();
    private final Redis redis = cluster.servers.redis();
    private TestNode node;

    @BeforeEach
    void warmRedis() {
        cluster.publisher();
        node = cluster.node();
        cluster.awaitSwept(node.applied());
        node.read(WRITTEN);
        node.read(UNTOUCHED);
        cluster.awaitInRedis(WRITTEN);
        cluster.awaitInRedis(UNTOUCHED);
    }

    @AfterEach
    void stop() throws Exception {
        cluster.close();
    }

    private TestNode lateNode() {
        cluster.awaitSwept(cluster.outlastReplay(node));
        return cluster.node();
    }

    private void writeAndSweep() {
        cluster.awaitSwept(node.rename(WRITTEN, "new"));
        assertThat(cluster.redisKeys("}items," + WRITTEN)).isEmpty();
    }

    @Test
    void invalidatedEntriesAreGoneAndTheRestAreServed() {
        writeAndSweep();

        TestNode late = lateNode();

        assertThat(late.read(WRITTEN)).isEqualTo(new Read<>("new", DATABASE));
        assertThat(late.read(UNTOUCHED)).isEqualTo(new Read<>("old", L2));
    }

    @Test
    void aMarkOfGarbageVouchesForNothingAndIsReplaced() {
        List<String> marks = cluster.redisKeys("}");
        byte[] garbage =
                ByteBuffer.allocate(16).putLong(0).putLong(Long.MAX_VALUE / 3).array();
        cluster.redis(commands -> commands.mset(marks.stream().collect(toMap(mark -> mark, mark -> garbage))));

        node.awaitApplied(node.rename(WRITTEN, "new"));

        assertThat(marks).hasSize(64);
        assertThat(node.read(WRITTEN).value()).isEqualTo("new");
        Cluster.until(() -> cluster.redis(commands -> commands.mget(marks.toArray(String[]::new))).stream()
                .noneMatch(mark -> Arrays.equals(mark.getValue(), garbage)));
    }

    @Test
    void afterARestoreTheSweeperRewindsAndRedisStaysWarm() {
        redis.snapshot();
        writeAndSweep();
        cluster.awaitSwept(cluster.outlastReplay(node));

        redis.kill();
        redis.start();
        cluster.awaitSwept(node.applied());

        TestNode late = lateNode();
        assertThat(late.read(WRITTEN)).isEqualTo(new Read<>("new", DATABASE));
        assertThat(late.read(UNTOUCHED)).isEqualTo(new Read<>("old", L2));
    }

    @Test
    void aRestoreThatTheLogNoLongerReachesIsNotTrusted() throws Exception {
        redis.snapshot();
        writeAndSweep();
        try (Admin admin =
                Admin.create(Map.of("bootstrap.servers", cluster.servers.kafka().bootstrapServers()))) {
            TopicPartition partition = new TopicPartition(cluster.namespace.topic(), 0);
            admin.deleteRecords(Map.of(partition, RecordsToDelete.beforeOffset(-1)))
                    .all()
                    .get();
        }

        redis.kill();
        redis.start();

        TestNode late = lateNode();
        assertThat(cluster.redisKeys("}items," + WRITTEN)).hasSize(1);
        assertThat(late.read(WRITTEN)).isEqualTo(new Read<>("new", DATABASE));
    }

    @Test
    void entriesThatOutliveTheirMarksAreNotTrusted() {
        cluster.awaitSwept(node.items.invalidate(-1L).version());
        List<String> marks = cluster.redisKeys(":{*}");

        cluster.redis(commands -> commands.del(marks.toArray(String[]::new)));
        Version written = node.rename(WRITTEN, "new");
        cluster.awaitSwept(written);

        TestNode late = lateNode();
        assertThat(late.read(WRITTEN).value()).isEqualTo("new");
        assertThat(late.read(UNTOUCHED).source()).isEqualTo(DATABASE);
    }

    @Test
    void aFillFromANodeThatIsBehindTheMarkIsRefused() {
        Link link = cluster.own(cluster.servers.kafka().link());
        TestNode behind =
                cluster.node(cluster.connect(cluster.servers.kafka().bootstrapServers(link), redis.uri(), false));

        behind.items.get(3L, key -> {
            String old = behind.load(key);
            link.cut();
            cluster.awaitSwept(node.rename(key, "new"));
            return old;
        });
        // Fills are answered in order, so once a later one is there, the late one has had its answer.
        link.restore();
        behind.awaitApplied(node.applied());
        behind.read(4);
        cluster.awaitInRedis(4);

        assertThat(cluster.redisKeys("}items,3")).isEmpty();
    }

    @Test
    void aRedisThatWasDemotedIsLeftOutUntilItIsWritableAgain() {
        try (Link noPrimary = redis.link()) {
            noPrimary.cut();
            cluster.redis(commands -> commands.replicaof("127.0.0.1", noPrimary.port()));
            until(() -> !node.connections.isRedisAvailable());
        } finally {
            cluster.redis(commands -> commands.replicaofNoOne());
        }

        until(node.connections::isRedisAvailable);
    }

    @Test
    void aHangingRedisIsLeftOutUntilItAnswersAgain() {
        TestNode other = cluster.node();
        redis.freeze();
        try {
            assertThat(other.read(WRITTEN)).isEqualTo(new Read<>("old", DATABASE));
            assertThat(other.connections.isRedisAvailable()).isFalse();
        } finally {
            redis.thaw();
        }

        until(other.connections::isRedisAvailable);
        assertThat(other.read(UNTOUCHED).source()).isEqualTo(L2);
    }
}
