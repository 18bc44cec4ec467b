package io.freshet.values;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * Remembers a function's results. Thread-safe: racing threads may each compute one, and all get the first. No lock is
 * held meanwhile, so the function may load classes or recurse.
 */
final class Memo<K, V> {

    private final Map<K, V> results = new ConcurrentHashMap<>();
    private final Function<K, V> function;

    Memo(Function<K, V> function) {
        this.function = function;
    }

    V get(K key) {
        V known = results.get(key);
        if (known != null) {
            return known;
        }
        V computed = function.apply(key);
        V raced = results.putIfAbsent(key, computed);
        return raced == null ? computed : raced;
    }
}
