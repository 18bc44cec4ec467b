package io.freshet.shared;

import java.util.Map;

/**
 * The key invalidations of the versions after {@code from}, up to {@code to}.
 *
 * @param keys by cache and key, the last version that invalidated it
 */
public record Sweep(long logId, long from, long to, Map<String, Map<String, Long>> keys) {}
