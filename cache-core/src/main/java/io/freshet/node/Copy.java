package io.freshet.node;

import io.freshet.Codec;
import org.jspecify.annotations.Nullable;

/** A value, or its absence, as readers share it. Immutable. */
final class Copy<V> {

    /** Caffeine's node, the map's entry and this object. */
    private static final int OVERHEAD_BYTES = 160;

    private final @Nullable V shared;
    private final byte @Nullable [] encoded;

    /** Its data, and that of all it was built from, was read no earlier than this. */
    final long loadedAsOf;

    final long expiresAt;
    final int weight;

    /** Keeps the value if readers may share it or it has no bytes, and otherwise only the bytes. */
    Copy(String key, @Nullable V value, byte @Nullable [] bytes, boolean immutable, long loadedAsOf, long expiresAt) {
        boolean share = immutable || bytes == null;
        this.shared = share ? value : null;
        this.encoded = share ? null : bytes;
        this.loadedAsOf = loadedAsOf;
        this.expiresAt = expiresAt;
        this.weight = OVERHEAD_BYTES + 2 * key.length() + (bytes == null ? 0 : bytes.length);
    }

    @Nullable
    V value(Codec<V> codec) {
        return encoded == null ? shared : codec.decode(encoded);
    }

    /** The freshness rule and the TTL. Read {@code freshAsOf} before the copy, and the clock after it. */
    boolean isServable(long freshAsOf, long notBefore, long now) {
        return now < expiresAt && Math.max(freshAsOf, loadedAsOf) > notBefore;
    }
}
