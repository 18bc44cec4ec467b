package io.freshet.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.freshet.log.Checksum;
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

    /** Leaves out the two expiries, which scripts rewrite in place and readers clamp. */
    static final Checksum CHECKSUM = new Checksum(1 + 2 * Long.BYTES, 1 + 4 * Long.BYTES);

    /** No log gets this far. {@code mark.lua} has the same limit. */
    private static final long VERSION_LIMIT = 1L << 44;

    private static final byte FORMAT = 1;
    private static final int HEADER_BYTES = 1 + 4 * Long.BYTES + 1 + Integer.BYTES;
    private static final List<Content.Kind> KINDS = List.of(Content.Kind.values());

    /** Added to the kind. */
    private static final int RESTS_ON_PUT = 64;

    private EntryFormat() {}

    static byte[] encode(Entry entry, long redisMillis) {
        byte[] value = entry.content().bytes();
        byte[] tags = KeyLines.join(entry.tags()).getBytes(UTF_8);
        return CHECKSUM.seal(ByteBuffer.allocate(HEADER_BYTES + tags.length + value.length + Checksum.BYTES)
                .put(FORMAT)
                .putLong(entry.asOf())
                .putLong(entry.fingerprint())
                .putLong(redisMillis + entry.ttlMillis())
                .putLong(redisMillis + entry.maxTtlMillis())
                .put((byte) (KINDS.indexOf(entry.content().kind())
                        | (entry.content().restsOnPut() ? RESTS_ON_PUT : 0)))
                .putInt(tags.length)
                .put(tags)
                .put(value)
                .array());
    }

    /** As an entry holds it, for a script to compare. */
    static byte[] fingerprint(long fingerprint) {
        return ByteBuffer.allocate(Long.BYTES).putLong(fingerprint).array();
    }

    /** Returns null for anything that is not an intact entry of this format. */
    static @Nullable Entry decode(byte @Nullable [] bytes, long redisMillis) {
        if (bytes == null
                || bytes.length < HEADER_BYTES + Checksum.BYTES
                || bytes[0] != FORMAT
                || !CHECKSUM.holdsFor(bytes)) {
            return null;
        }
        ByteBuffer in = ByteBuffer.wrap(bytes).position(1).limit(bytes.length - Checksum.BYTES);
        long asOf = in.getLong();
        long fingerprint = in.getLong();
        long ttlMillis = in.getLong() - redisMillis;
        long maxTtlMillis = in.getLong() - redisMillis;
        int flaggedKind = in.get();
        int kind = flaggedKind & ~RESTS_ON_PUT;
        int tagBytes = in.getInt();
        if (kind < 0 || kind >= KINDS.size() || tagBytes < 0 || tagBytes > in.remaining()) {
            return null;
        }
        List<String> tags =
                tagBytes == 0 ? List.of() : KeyLines.split(new String(bytes, HEADER_BYTES, tagBytes, UTF_8));
        byte[] value = Arrays.copyOfRange(bytes, HEADER_BYTES + tagBytes, in.limit());
        return new Entry(
                asOf,
                fingerprint,
                ttlMillis,
                maxTtlMillis,
                tags,
                new Content(KINDS.get(kind), value, flaggedKind != kind));
    }

    /** Returns null for what no sweeper writes. A mark far ahead would vouch for every entry, and never be moved. */
    static @Nullable Mark decodeMark(byte @Nullable [] bytes) {
        if (bytes == null || bytes.length != 2 * Long.BYTES) {
            return null;
        }
        ByteBuffer in = ByteBuffer.wrap(bytes);
        Mark mark = new Mark(in.getLong(), in.getLong());
        return 0 <= mark.since() && mark.since() <= mark.through() && mark.through() < VERSION_LIMIT ? mark : null;
    }
}
