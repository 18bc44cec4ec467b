package io.freshet.spring;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.freshet.AsyncCache;
import io.freshet.FreshetCache;
import io.freshet.KeyScan;
import io.freshet.Read;
import io.freshet.Source;
import io.freshet.Version;
import io.freshet.Write;
import io.freshet.runtime.Futures;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A cache that holds nothing, and calls the loader on every read. */
record NoOpFreshetCache<K, V>(String name) implements FreshetCache<K, V> {
    static final Write WRITE = new Write() {
        /** To a real node, this version stands for every write so far. */
        @Override
        public Version version() {
            return new Version(0, Version.UNREACHABLE);
        }

        @Override
        public void awaitEverywhere() {}

        @Override
        public CompletableFuture<Void> whenEverywhere() {
            return CompletableFuture.allOf();
        }
    };

    @Override
    public @Nullable V get(K key) {
        return null;
    }

    @Override
    public @Nullable V get(K key, Function<? super K, ? extends @Nullable V> loader) {
        return loader.apply(key);
    }

    @Override
    public Map<K, V> getAll(Collection<? extends K> keys, Function<Set<K>, Map<K, V>> loader) {
        return keys.isEmpty() ? Map.of() : inOrder(keys, loader.apply(new LinkedHashSet<>(keys)));
    }

    private Map<K, V> inOrder(Collection<? extends K> keys, Map<K, V> loaded) {
        Map<K, V> values = new LinkedHashMap<>();
        keys.forEach(key -> values.computeIfAbsent(key, loaded::get));
        return values;
    }

    @Override
    public @Nullable V reload(K key, Function<? super K, ? extends @Nullable V> loader) {
        return loader.apply(key);
    }

    @Override
    public Read<V> read(K key, Function<? super K, ? extends @Nullable V> loader, @Nullable Version atLeast) {
        return new Read<>(loader.apply(key), Source.DATABASE);
    }

    @Override
    public Map<K, Read<V>> readAll(
            Collection<? extends K> keys, Function<Set<K>, Map<K, V>> loader, @Nullable Version atLeast) {
        Map<K, V> values = getAll(keys, loader);
        Map<K, Read<V>> reads = new LinkedHashMap<>();
        keys.forEach(key -> reads.put(key, new Read<>(values.get(key), Source.DATABASE)));
        return reads;
    }

    @Override
    public Write put(K key, @Nullable V value) {
        return WRITE;
    }

    @Override
    public Write update(K key, Supplier<? extends @Nullable V> change) {
        return put(key, change.get());
    }

    @Override
    public Write invalidateAll(Collection<? extends K> keys) {
        return WRITE;
    }

    @Override
    public Write clear() {
        return WRITE;
    }

    @Override
    public FreshetCache<K, V> tagged(BiFunction<? super K, ? super @Nullable V, ? extends Collection<String>> tags) {
        return this;
    }

    @Override
    public FreshetCache<K, V> filtered(KeyScan<? extends K> existing) {
        return this;
    }

    @Override
    public AsyncCache<K, V> async() {
        return new Async();
    }

    private final class Async implements AsyncCache<K, V> {
        @Override
        public CompletableFuture<@Nullable V> get(K key) {
            return CompletableFuture.<@Nullable V>completedFuture(null);
        }

        @Override
        public CompletableFuture<@Nullable V> get(
                K key, Function<? super K, ? extends CompletionStage<? extends @Nullable V>> loader) {
            return Futures.attempt(() -> loader.apply(key)
                            .thenApply(value -> new Read<V>(value, Source.DATABASE))
                            .toCompletableFuture())
                    .<@Nullable V>thenApply(Read::value);
        }

        @Override
        public CompletableFuture<Map<K, V>> getAll(
                Collection<? extends K> keys, Function<Set<K>, ? extends CompletionStage<Map<K, V>>> loader) {
            return keys.isEmpty()
                    ? completedFuture(Map.of())
                    : Futures.attempt(() -> loader.apply(new LinkedHashSet<>(keys))
                            .thenApply(loaded -> inOrder(keys, loaded))
                            .toCompletableFuture());
        }

        @Override
        public CompletableFuture<Write> put(K key, @Nullable V value) {
            return completedFuture(WRITE);
        }

        @Override
        public CompletableFuture<Write> invalidateAll(Collection<? extends K> keys) {
            return completedFuture(WRITE);
        }

        @Override
        public CompletableFuture<Write> clear() {
            return completedFuture(WRITE);
        }
    }
}
