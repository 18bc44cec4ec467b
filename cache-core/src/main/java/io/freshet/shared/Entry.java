package io.freshet.shared;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A copy in Redis.
 *
 * @param fingerprint of the application and the value's shape
 * @param ttlMillis the life that it has left
 * @param tags in their text form
 * @param value null if the key does not exist
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and too hot to copy.
public record Entry(long asOf, long fingerprint, long ttlMillis, List<String> tags, byte @Nullable [] value) {}
