package io.freshet.node;

import org.jspecify.annotations.Nullable;

/**
 * The result of loading one key.
 *
 * @param bytes null if the key is absent or the value cannot be stored
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Loaded<V>(Stamp stamp, Copy<V> copy, byte @Nullable [] bytes, boolean storable) {}
