package io.freshet.node;

/**
 * What a cache has counted on this node.
 *
 * @param hits keys answered by L1 or Redis
 * @param puts copies stored, whether loaded or put
 * @param evictions copies that left L1 for lack of room
 * @param size entries in L1
 */
public record CacheStatistics(long hits, long misses, long puts, long evictions, long size) {}
