package io.freshet.benchmarks.contenders;

/** One contender's client in one replica. */
interface Caches extends AutoCloseable {
    <K> ProductCache<K> open(String name, Class<K> keyType);

    @Override
    default void close() {}
}
