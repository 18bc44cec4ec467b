package io.freshet.shared;

/**
 * The entries that one opening of a cache reads and writes.
 *
 * @param fingerprint readers with different ones cannot use each other's loads, and so have separate locks
 * @param lingerMillis how long Redis keeps an entry after its expiry
 */
public record Shelf(long logId, String cache, long fingerprint, long lingerMillis) {}
