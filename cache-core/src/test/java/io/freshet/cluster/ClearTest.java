package io.freshet.cluster;

import static io.freshet.Source.DATABASE;
import static io.freshet.Source.L2;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.Codec;
import io.freshet.KeyCodec;
import io.freshet.Version;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.api.sync.RedisCommands;
import java.nio.ByteBuffer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ClearTest {
    private static final long OTHER_KEYS = 1_000_000;

    private final Cluster cluster = new Cluster();

    @AfterEach
    void close() throws Exception {
        cluster.redis(RedisCommands::flushall);
        cluster.close();
    }

    private long swept(long logId) {
        byte[] mark =
                cluster.redis(redis -> redis.get("freshet:%s:%016x:{0}".formatted(cluster.namespace.name(), logId)));
        return mark == null ? 0 : ByteBuffer.wrap(mark).getLong(Long.BYTES);
    }

    @Test
    void aClearBesideAMillionKeysListsNothingAndSparesOtherCaches() {
        cluster.publisher();
        TestNode node = cluster.node();
        node.read(1);
        node.node.cache("kept", KeyCodec.of(Long.class), Codec.text()).get(1L, node::load);
        Cluster.until(() -> cluster.redisKeys("}*,1").size() == 2);
        cluster.redis(redis -> redis.eval(
                "for i = 1, " + OTHER_KEYS + " do redis.call('SET', i, '') end return 1", ScriptOutputType.INTEGER));
        cluster.redis(RedisCommands::configResetstat);

        Version cleared = node.items.clear().version();
        Cluster.until(() -> swept(cleared.logId()) >= cleared.number());

        assertThat(cluster.<String>redis(redis -> redis.info("commandstats")))
                .doesNotContain("cmdstat_keys", "cmdstat_scan", "cmdstat_flush");
        assertThat(cluster.<Long>redis(RedisCommands::dbsize)).isGreaterThan(OTHER_KEYS);
        TestNode late = cluster.node();
        assertThat(late.read(1).source()).isEqualTo(DATABASE);
        assertThat(late.node
                        .cache("kept", KeyCodec.of(Long.class), Codec.text())
                        .read(1L, late::load, null)
                        .source())
                .isEqualTo(L2);
    }
}
