package io.freshet.node;

import io.freshet.shared.Content;
import org.jspecify.annotations.Nullable;

/**
 * The result of loading one key.
 *
 * @param bytes null if the key is absent or the value cannot be encoded
 * @param storable if not, it is only for the readers who shared its load
 * @param content null if it must stay out of Redis
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Loaded<V>(
        Stamp stamp,
        Copy<V> copy,
        byte @Nullable [] bytes,
        boolean storable,
        @Nullable Content content) {
    Loaded<V> restamped(Stamp later) {
        return new Loaded<>(later, copy, bytes, storable, content);
    }
}
