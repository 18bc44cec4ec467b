package io.freshet.shared;

/** Says that a bucket has seen every key invalidation after version {@code since}, up to {@code through}. */
public record Mark(long since, long through) {}
