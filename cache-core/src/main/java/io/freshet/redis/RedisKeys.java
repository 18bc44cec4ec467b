package io.freshet.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.freshet.Keys;
import io.freshet.log.Namespace;
import io.lettuce.core.cluster.SlotHash;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.CRC32;

/** Names one log's marks and entries. An entry's name starts with its mark's, so the two share a hash tag. */
final class RedisKeys {

    static final int BUCKETS = 64;

    private final long logId;
    private final byte[][] marks = new byte[BUCKETS][];

    RedisKeys(Namespace namespace, long logId) {
        this.logId = logId;
        String prefix = "freshet:" + namespace.name() + ':' + HexFormat.of().toHexDigits(logId);
        Arrays.setAll(marks, bucket -> (prefix + ":{" + bucket + '}').getBytes(UTF_8));
    }

    /** No log has the id 0, so these keys never exist. */
    static RedisKeys unused(Namespace namespace) {
        return new RedisKeys(namespace, 0);
    }

    /** The bucket's slot in a cluster, which its hash tag alone decides. */
    static int slot(int bucket) {
        return SlotHash.getSlot(Integer.toString(bucket));
    }

    /** An entry's bucket and its key in Redis. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Place(int bucket, byte[] key) {}

    long logId() {
        return logId;
    }

    byte[] mark(int bucket) {
        return marks[bucket];
    }

    static String cachePrefix(String cache) {
        return Keys.join(List.of(cache)) + ',';
    }

    /** Follows an entry's name to name its lock. No key's text holds a line feed. */
    static byte[] lockSuffix(long fingerprint) {
        return ('\n' + HexFormat.of().toHexDigits(fingerprint)).getBytes(UTF_8);
    }

    static byte[] concat(byte[] first, byte[] second) {
        byte[] both = Arrays.copyOf(first, first.length + second.length);
        System.arraycopy(second, 0, both, first.length, second.length);
        return both;
    }

    Place entry(String cachePrefix, String key) {
        byte[] name = cachePrefix.concat(key).getBytes(UTF_8);
        CRC32 checksum = new CRC32();
        checksum.update(name);
        int bucket = (int) (checksum.getValue() % BUCKETS);
        return new Place(bucket, concat(marks[bucket], name));
    }
}
