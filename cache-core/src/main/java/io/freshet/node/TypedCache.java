package io.freshet.node;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.collect.Maps;
import io.freshet.AsyncCache;
import io.freshet.FreshetCache;
import io.freshet.KeyScan;
import io.freshet.Read;
import io.freshet.Source;
import io.freshet.Version;
import io.freshet.Write;
import io.freshet.node.TieredCache.Reading;
import io.freshet.runtime.Futures;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The typed API of one opening of a cache. */
final class TypedCache<K, V> implements FreshetCache<K, V> {
    private final TieredCache<K, V> tiers;
    private final BiFunction<? super K, ? super @Nullable V, ? extends Collection<String>> tagger;
    private final Reading<V> blocking = new Reading<>(value -> true, false, null, null);
    private final Reading<V> nonBlocking = new Reading<>(value -> true, true, null, null);
    private final Progress progress;
    private final @Nullable Absences<K, V> absences;

    TypedCache(
            TieredCache<K, V> tiers,
            Progress progress,
            BiFunction<? super K, ? super @Nullable V, ? extends Collection<String>> tagger,
            @Nullable KeyFilter filter) {
        this.tiers = tiers;
        this.progress = progress;
        this.tagger = tagger;
        this.absences = filter == null ? null : new Absences<>(filter, key -> fill(key, null));
    }

    @Override
    public String name() {
        return tiers.name();
    }

    @Override
    public @Nullable V get(K key) {
        V hit = tiers.hit(key, value -> true);
        return hit != null ? hit : valueOf(Futures.join(tiers.findBeforePut(key, blocking, Objects::isNull)));
    }

    @Override
    public @Nullable V get(K key, Function<? super K, ? extends @Nullable V> loader) {
        Copy<V> copy = tiers.hit(key);
        return copy != null
                ? tiers.value(copy)
                : Futures.join(tiers.read(key, one(key, loader), absences, blocking))
                        .value();
    }

    @Override
    public Read<V> read(K key, Function<? super K, ? extends @Nullable V> loader, @Nullable Version atLeast) {
        Copy<V> copy = atLeast == null || progress.hasApplied(atLeast) ? tiers.hit(key) : null;
        return copy != null
                ? new Read<>(tiers.value(copy), Source.L1)
                : Futures.join(tiers.read(key, one(key, loader), absences, at(atLeast)));
    }

    @Override
    public Map<K, V> getAll(Collection<? extends K> keys, Function<Set<K>, Map<K, V>> loader) {
        return present(readAll(keys, loader, null));
    }

    @Override
    public Map<K, Read<V>> readAll(
            Collection<? extends K> keys, Function<Set<K>, Map<K, V>> loader, @Nullable Version atLeast) {
        return Futures.join(tiers.readAll(
                keys,
                (missing, frame) -> completedFuture(fills(missing, loader.apply(missing))),
                absences,
                at(atLeast)));
    }

    @Override
    public @Nullable V reload(K key, Function<? super K, ? extends @Nullable V> loader) {
        return Futures.join(tiers.reload(key, one(key, loader), blocking)).value();
    }

    @Override
    public Write put(K key, @Nullable V value) {
        return putting(key, value).finish();
    }

    @Override
    public Write update(K key, Supplier<? extends @Nullable V> write) {
        Change change = tiers.change();
        // Refuses a bad key before anything is changed.
        var unused = tiers.text(key);
        change.expecting(() -> change.expectPut(tiers, key));
        V value;
        try (Binding running = change.bind()) {
            value = write.get();
        } catch (Throwable e) {
            return Futures.join(change.<Write>threw(e, false));
        }
        return Futures.join(change.returned(() -> change.put(tiers, key, fill(key, value), false), false));
    }

    @Override
    public Write invalidateAll(Collection<? extends K> keys) {
        return tiers.invalidating(keys).finish();
    }

    @Override
    public Write clear() {
        return tiers.invalidating(null).finish();
    }

    @Override
    public FreshetCache<K, V> tagged(BiFunction<? super K, ? super @Nullable V, ? extends Collection<String>> tags) {
        return new TypedCache<>(tiers, progress, tags, absences == null ? null : absences.filter());
    }

    @Override
    public FreshetCache<K, V> filtered(KeyScan<? extends K> existing) {
        return new TypedCache<>(tiers, progress, tagger, tiers.newFilter(existing));
    }

    @Override
    public AsyncCache<K, V> async() {
        return new Async();
    }

    private Reading<V> at(@Nullable Version atLeast) {
        return new Reading<>(blocking.wanted(), false, null, atLeast);
    }

    private Change putting(K key, @Nullable V value) {
        Change change = tiers.change();
        change.barePut(tiers, key, fill(key, value));
        return change;
    }

    private Loader<K, V> one(K key, Function<? super K, ? extends @Nullable V> loader) {
        return (same, frame) -> completedFuture(Map.of(key, fill(key, loader.apply(key))));
    }

    private Fill<V> fill(K key, @Nullable V value) {
        return Fill.of(value, tagger.apply(key, value));
    }

    private Map<K, Fill<V>> fills(Set<K> keys, Map<K, V> loaded) {
        Map<K, Fill<V>> fills = new HashMap<>();
        // By text, since the database may spell a key in its own way.
        Map<String, V> byText = new HashMap<>();
        if (!loaded.keySet().containsAll(keys)) {
            loaded.forEach((key, value) -> byText.put(tiers.text(key), value));
        }
        keys.forEach(key ->
                fills.put(key, fill(key, loaded.containsKey(key) ? loaded.get(key) : byText.get(tiers.text(key)))));
        return fills;
    }

    private @Nullable V valueOf(Optional<Read<V>> read) {
        return read.isEmpty() ? null : read.get().value();
    }

    private Map<K, V> present(Map<K, Read<V>> reads) {
        Map<K, V> values = Maps.newLinkedHashMapWithExpectedSize(reads.size());
        reads.forEach((key, read) -> {
            if (read.value() != null) {
                values.put(key, read.value());
            }
        });
        return values;
    }

    private final class Async implements AsyncCache<K, V> {
        @Override
        public CompletableFuture<@Nullable V> get(K key) {
            V hit = tiers.hit(key, value -> true);
            return hit != null
                    ? CompletableFuture.<@Nullable V>completedFuture(hit)
                    : tiers.findBeforePut(key, nonBlocking, Objects::isNull)
                            .<@Nullable V>thenApply(TypedCache.this::valueOf);
        }

        @Override
        public CompletableFuture<@Nullable V> get(
                K key, Function<? super K, ? extends CompletionStage<? extends @Nullable V>> loader) {
            Copy<V> copy = tiers.hit(key);
            if (copy != null) {
                return CompletableFuture.<@Nullable V>completedFuture(tiers.value(copy));
            }
            Loader<K, V> one = (same, frame) -> loader.apply(key)
                    .thenApply(value -> Map.of(key, fill(key, value)))
                    .toCompletableFuture();
            return tiers.read(key, one, absences, nonBlocking).<@Nullable V>thenApply(Read::value);
        }

        @Override
        public CompletableFuture<Map<K, V>> getAll(
                Collection<? extends K> keys, Function<Set<K>, ? extends CompletionStage<Map<K, V>>> loader) {
            Loader<K, V> many = (missing, frame) -> loader.apply(missing)
                    .thenApply(loaded -> fills(missing, loaded))
                    .toCompletableFuture();
            return tiers.readAll(keys, many, absences, nonBlocking).thenApply(TypedCache.this::present);
        }

        @Override
        public CompletableFuture<Write> put(K key, @Nullable V value) {
            return putting(key, value).finish(true);
        }

        @Override
        public CompletableFuture<Write> invalidateAll(Collection<? extends K> keys) {
            return tiers.invalidating(keys).finish(true);
        }

        @Override
        public CompletableFuture<Write> clear() {
            return tiers.invalidating(null).finish(true);
        }
    }
}
