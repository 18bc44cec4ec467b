package io.freshet.node;

import io.freshet.Codec;
import org.jspecify.annotations.Nullable;

/** A value, or its absence, as readers share it. Immutable. */
final class Copy<V> {
    /** Caffeine's node, the map's entry and this object. */
    private static final int OVERHEAD_BYTES = 160;

    /** For a value that has no bytes to count. */
    private static final int UNKNOWN_BYTES = 1024;

    private final @Nullable V shared;
    private final byte @Nullable [] encoded;

    final Tags tags;

    /** Its data, and that of all it was built from, was read no earlier than this. */
    final long loadedAsOf;

    final long expiresAt;
    final int weight;

    /** Keeps the value if readers may share it, and otherwise only the bytes. */
    Copy(
            String key,
            @Nullable V value,
            byte @Nullable [] bytes,
            boolean share,
            Tags tags,
            long loadedAsOf,
            long expiresAt) {
        this.shared = share ? value : null;
        this.encoded = share ? null : bytes;
        this.tags = tags;
        this.loadedAsOf = loadedAsOf;
        this.expiresAt = expiresAt;
        int valueBytes = bytes != null ? bytes.length : value == null ? 0 : UNKNOWN_BYTES;
        this.weight = OVERHEAD_BYTES + 2 * key.length() + valueBytes + tags.weight();
    }

    @Nullable
    V value(Codec<V> codec) {
        return encoded == null ? shared : codec.decode(encoded);
    }

    /** The freshness rule, the TTL and the tags. Read {@code freshAsOf} before the copy, and the clock after it. */
    boolean isServable(long freshAsOf, long notBefore, long now) {
        return now < expiresAt && Math.max(freshAsOf, loadedAsOf) > notBefore && tags.areLive();
    }
}
