package io.freshet.shared;

import java.util.List;

/**
 * A copy in Redis.
 *
 * @param fingerprint of the application and the value's shape
 * @param ttlMillis the life that it has left; negative once it has expired
 * @param maxTtlMillis the most to which reads may extend that
 * @param tags in their text form
 */
public record Entry(
        long asOf, long fingerprint, long ttlMillis, long maxTtlMillis, List<String> tags, Content content) {}
