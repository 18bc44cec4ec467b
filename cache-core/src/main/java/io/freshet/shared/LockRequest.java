package io.freshet.shared;

import java.util.function.ToLongFunction;

/**
 * Asks, as part of a read, for the locks of the keys that the reader may have to load.
 *
 * @param asOf what the reader's load would reflect
 * @param lastInvalidated by key. An entry below it counts as missing, and a lock below it as free.
 * @param always whether to ask even where there is an entry
 */
public record LockRequest(long asOf, ToLongFunction<String> lastInvalidated, boolean always, long leaseMillis) {}
