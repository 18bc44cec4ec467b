package io.freshet;

/**
 * A key that a node reads often.
 *
 * @param key in its {@linkplain Keys text form}
 * @param reads an estimate, in which a read counts half as much after each minute or so
 */
public record HotKey(String key, long reads) {}
