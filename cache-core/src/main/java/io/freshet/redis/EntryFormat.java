package io.freshet.redis;

import io.freshet.shared.Entry;
import io.freshet.shared.Mark;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Entries and marks as bytes; {@code docs/formats.md} has the layout. An entry holds its expiry by Redis's own clock,
 * so that a reader learns how long it has left without a second command.
 */
final class EntryFormat {

    private static final byte FORMAT = 1;
    private static final int HEADER_BYTES = 1 + 3 * Long.BYTES + 1;

    private EntryFormat() {}

    static byte[] encode(Entry entry, long redisMillis) {
        byte[] value = entry.value();
        ByteBuffer out = ByteBuffer.allocate(HEADER_BYTES + (value == null ? 0 : value.length))
                .put(FORMAT)
                .putLong(entry.asOf())
                .putLong(entry.fingerprint())
                .putLong(redisMillis + entry.ttlMillis())
                .put((byte) (value == null ? 0 : 1));
        return (value == null ? out : out.put(value)).array();
    }

    /** Returns null for anything that is not an entry of this format. */
    static @Nullable Entry decode(byte @Nullable [] bytes, long redisMillis) {
        if (bytes == null || bytes.length < HEADER_BYTES || bytes[0] != FORMAT) {
            return null;
        }
        ByteBuffer in = ByteBuffer.wrap(bytes).position(1);
        long asOf = in.getLong();
        long fingerprint = in.getLong();
        long ttlMillis = in.getLong() - redisMillis;
        byte[] value = in.get() == 0 ? null : Arrays.copyOfRange(bytes, HEADER_BYTES, bytes.length);
        return new Entry(asOf, fingerprint, ttlMillis, value);
    }

    static @Nullable Mark decodeMark(byte @Nullable [] bytes) {
        if (bytes == null || bytes.length != 2 * Long.BYTES) {
            return null;
        }
        ByteBuffer in = ByteBuffer.wrap(bytes);
        return new Mark(in.getLong(), in.getLong());
    }
}
