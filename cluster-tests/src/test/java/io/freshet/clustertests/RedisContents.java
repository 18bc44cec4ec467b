package io.freshet.clustertests;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.freshet.Version;
import io.freshet.testing.Redis;
import io.lettuce.core.RedisClient;
import io.lettuce.core.ScanArgs;
import io.lettuce.core.ScanIterator;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.codec.RedisCodec;
import io.lettuce.core.codec.StringCodec;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;

/** Looks into Redis directly, past every node. */
final class RedisContents {
    private static final int BUCKETS = 64;

    private final RedisClient client;

    RedisContents(Redis redis) {
        client = RedisClient.create(redis.uri());
    }

    /** Whether some entry for the row has this revision. */
    boolean holds(Row row, long revision) {
        return values("*}" + row.cache() + "," + row.key()).stream()
                .anyMatch(entry -> new String(entry, ISO_8859_1).endsWith("\"revision\":" + revision + "}"));
    }

    /** Whether every bucket has a mark that has reached the version. */
    boolean isSweptThrough(Version version) {
        List<byte[]> marks = values("*:" + HexFormat.of().toHexDigits(version.logId()) + ":{*}");
        return marks.size() == BUCKETS
                && marks.stream().allMatch(mark -> ByteBuffer.wrap(mark).getLong(Long.BYTES) >= version.number());
    }

    /** Connects each time, since tests kill the server. */
    private List<byte[]> values(String pattern) {
        try (StatefulRedisConnection<String, byte[]> connection =
                client.connect(RedisCodec.of(StringCodec.UTF8, ByteArrayCodec.INSTANCE))) {
            RedisCommands<String, byte[]> commands = connection.sync();
            return ScanIterator.scan(commands, ScanArgs.Builder.matches(pattern).limit(1000)).stream()
                    .distinct()
                    .map(commands::get)
                    .filter(Objects::nonNull)
                    .toList();
        }
    }
}
