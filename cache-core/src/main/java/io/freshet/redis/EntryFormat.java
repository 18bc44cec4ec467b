package io.freshet.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.freshet.log.KeyLines;
import io.freshet.shared.Content;
import io.freshet.shared.Entry;
import io.freshet.shared.Mark;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Entries and marks as bytes; {@code docs/formats.md} has the layout. An entry holds its expiry by Redis's own clock,
 * so that a reader learns how long it has left without a second command.
 */
final class EntryFormat {

    private static final byte FORMAT = 1;
    private static final int HEADER_BYTES = 1 + 4 * Long.BYTES + 1 + Integer.BYTES;
    private static final List<Content.Kind> KINDS = List.of(Content.Kind.values());

    private EntryFormat() {}

    static byte[] encode(Entry entry, long redisMillis) {
        byte[] value = entry.content().bytes();
        byte[] tags = KeyLines.join(entry.tags()).getBytes(UTF_8);
        return ByteBuffer.allocate(HEADER_BYTES + tags.length + value.length)
                .put(FORMAT)
                .putLong(entry.asOf())
                .putLong(entry.fingerprint())
                .putLong(redisMillis + entry.ttlMillis())
                .putLong(redisMillis + entry.maxTtlMillis())
                .put((byte) KINDS.indexOf(entry.content().kind()))
                .putInt(tags.length)
                .put(tags)
                .put(value)
                .array();
    }

    /** As an entry holds it, for a script to compare. */
    static byte[] fingerprint(long fingerprint) {
        return ByteBuffer.allocate(Long.BYTES).putLong(fingerprint).array();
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
        long maxTtlMillis = in.getLong() - redisMillis;
        int kind = in.get();
        int tagBytes = in.getInt();
        if (kind < 0 || kind >= KINDS.size() || tagBytes < 0 || tagBytes > in.remaining()) {
            return null;
        }
        List<String> tags =
                tagBytes == 0 ? List.of() : KeyLines.split(new String(bytes, HEADER_BYTES, tagBytes, UTF_8));
        byte[] value = Arrays.copyOfRange(bytes, HEADER_BYTES + tagBytes, bytes.length);
        return new Entry(asOf, fingerprint, ttlMillis, maxTtlMillis, tags, new Content(KINDS.get(kind), value));
    }

    static @Nullable Mark decodeMark(byte @Nullable [] bytes) {
        if (bytes == null || bytes.length != 2 * Long.BYTES) {
            return null;
        }
        ByteBuffer in = ByteBuffer.wrap(bytes);
        return new Mark(in.getLong(), in.getLong());
    }
}
