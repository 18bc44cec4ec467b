package io.freshet.clustertests;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.freshet.Version;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.ScanArgs;
import io.lettuce.core.ScanIterator;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.codec.RedisCodec;
import io.lettuce.core.codec.StringCodec;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;

/** Looks into Redis's primaries directly, past every node. */
final class RedisContents {
    private static final int BUCKETS = 64;

    private final RedisClient client = RedisClient.create();
    private final Supplier<List<RedisURI>> primaries;

    RedisContents(ClientOptions options, Supplier<List<RedisURI>> primaries) {
        this.primaries = primaries;
        client.setOptions(options);
    }

    /** Whether some entry for the row has this revision. */
    boolean holds(Row row, long revision) {
        return values("*}" + row.cache() + "," + row.key()).stream()
                .anyMatch(entry -> new String(entry, ISO_8859_1).contains("\"revision\":" + revision + "}"));
    }

    /** Whether every bucket has a mark that has reached the version. */
    boolean isSweptThrough(Version version) {
        List<byte[]> marks = values("*:" + HexFormat.of().toHexDigits(version.logId()) + ":{*}");
        return marks.size() == BUCKETS
                && marks.stream().allMatch(mark -> ByteBuffer.wrap(mark).getLong(Long.BYTES) >= version.number());
    }

    long keys() {
        return onEach(RedisCommands::dbsize).stream().mapToLong(Long::longValue).sum();
    }

    /** A figure from {@code INFO}. */
    long statistic(String name) {
        return onEach(RedisCommands::info).stream()
                .flatMap(String::lines)
                .filter(line -> line.startsWith(name + ":"))
                .map(line -> Long.parseLong(line.substring(name.length() + 1)))
                .reduce(Long::sum)
                .orElseThrow();
    }

    private List<byte[]> values(String pattern) {
        ScanArgs matching = ScanArgs.Builder.matches(pattern).limit(10_000);
        return onEach(redis -> ScanIterator.scan(redis, matching).stream()
                        .distinct()
                        .map(redis::get)
                        .filter(Objects::nonNull)
                        .toList())
                .stream()
                .flatMap(List::stream)
                .toList();
    }

    /** Connects each time, since tests kill the servers. */
    private <T> List<T> onEach(Function<RedisCommands<String, byte[]>, T> question) {
        List<T> answers = new ArrayList<>();
        for (RedisURI primary : primaries.get()) {
            try (StatefulRedisConnection<String, byte[]> connection =
                    client.connect(RedisCodec.of(StringCodec.UTF8, ByteArrayCodec.INSTANCE), primary)) {
                answers.add(question.apply(connection.sync()));
            }
        }
        return answers;
    }
}
