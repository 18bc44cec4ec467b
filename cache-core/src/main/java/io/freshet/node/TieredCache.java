package io.freshet.node;

import static java.util.Objects.requireNonNull;

import io.freshet.Codec;
import io.freshet.FreshetCache;
import io.freshet.KeyCodec;
import io.freshet.Keys;
import io.freshet.Read;
import io.freshet.Source;
import io.freshet.Version;
import io.freshet.Write;
import io.freshet.runtime.Clock;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A cache as its users see it: the short way for a plain L1 hit, and the way through all levels for the rest. */
final class TieredCache<K, V> implements FreshetCache<K, V> {

    private final String name;
    private final KeyCodec<K> keys;
    private final Levels<K, V> levels;
    private final Loads<K, V> loads;
    private final CacheMeters meters;
    private final Callers callers;
    private final Progress progress;
    private final Writer writer;

    TieredCache(
            String name, KeyCodec<K> keys, Codec<V> codec, LocalTier<K, V> local, CacheMeters meters, NodeParts node) {
        this.name = name;
        this.keys = keys;
        this.levels = new Levels<>(name, codec, local, meters, node);
        this.loads = new Loads<>(name, levels, meters, node);
        this.meters = meters;
        this.callers = node.callers();
        this.progress = node.progress();
        this.writer = node.writer();
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public @Nullable V get(K key) {
        Copy<V> copy = hit(key);
        if (copy != null) {
            return levels.value(copy);
        }
        Read<V> read = readOne(key, null, null);
        return read == null ? null : read.value();
    }

    @Override
    public @Nullable V get(K key, Function<? super K, ? extends @Nullable V> loader) {
        Copy<V> copy = hit(key);
        return copy != null ? levels.value(copy) : load(key, loader, null).value();
    }

    @Override
    public Read<V> read(K key, Function<? super K, ? extends @Nullable V> loader, @Nullable Version atLeast) {
        Copy<V> copy = atLeast == null || progress.hasApplied(atLeast) ? hit(key) : null;
        return copy != null ? new Read<>(levels.value(copy), Source.L1) : load(key, loader, atLeast);
    }

    /** Allocates nothing. It looks under the caller's own key; another spelling of it is found the long way. */
    private @Nullable Copy<V> hit(K key) {
        Copy<V> copy = callers.isPlain() ? levels.fromL1(key, progress.freshAsOf(), Clock.NEVER) : null;
        if (copy != null) {
            meters.l1Reads.increment();
        }
        return copy;
    }

    private Read<V> load(K key, Function<? super K, ? extends @Nullable V> loader, @Nullable Version atLeast) {
        Function<Set<K>, Map<K, V>> batchOfOne = same -> {
            V value = loader.apply(key);
            return value == null ? Map.of() : Map.of(key, value);
        };
        return requireNonNull(readOne(key, batchOfOne, atLeast));
    }

    private @Nullable Read<V> readOne(K key, @Nullable Function<Set<K>, Map<K, V>> loader, @Nullable Version atLeast) {
        Lookup<K, V> lookup = new Lookup<>(key, keys);
        resolve(List.of(lookup), loader, atLeast);
        return lookup.answer();
    }

    @Override
    public Map<K, Read<V>> readAll(
            Collection<? extends K> wanted, Function<Set<K>, Map<K, V>> loader, @Nullable Version atLeast) {
        if (wanted.size() > MAX_BATCH) {
            throw new IllegalArgumentException("A batch may hold " + MAX_BATCH + " keys, not " + wanted.size());
        }
        Map<String, Lookup<K, V>> byText = new LinkedHashMap<>();
        Map<K, Lookup<K, V>> byKey = new HashMap<>();
        for (K key : wanted) {
            Lookup<K, V> lookup = new Lookup<>(key, keys);
            byKey.put(key, byText.computeIfAbsent(lookup.text, text -> lookup));
        }
        resolve(new ArrayList<>(byText.values()), loader, atLeast);
        Map<K, Read<V>> answers = new LinkedHashMap<>();
        for (K key : wanted) {
            answers.put(key, requireNonNull(requireNonNull(byKey.get(key)).answer()));
        }
        return answers;
    }

    private void resolve(
            List<Lookup<K, V>> lookups, @Nullable Function<Set<K>, Map<K, V>> loader, @Nullable Version atLeast) {
        Caller caller = callers.current(atLeast);
        Transaction transaction = caller.transaction();
        List<Lookup<K, V>> cacheable = transaction == null
                ? lookups
                : lookups.stream()
                        .filter(lookup -> !transaction.hasInvalidated(name, lookup.text))
                        .toList();
        levels.readL2(levels.readL1(cacheable, caller.floor()), caller.floor());
        List<Lookup<K, V>> missing = Lookup.unanswered(lookups);
        if (loader != null && !missing.isEmpty()) {
            loads.load(missing, loader, caller);
        }
        LoadFrame outer = caller.outerLoad();
        for (Lookup<K, V> lookup : lookups) {
            Read<V> read = lookup.answer();
            if (read != null) {
                meters.read(read.source());
                if (outer != null) {
                    outer.inherit(lookup.currentAsOf());
                }
            }
        }
    }

    @Override
    public Write invalidateAll(Collection<? extends K> invalid) {
        List<String> texts = new ArrayList<>(invalid.size());
        invalid.forEach(key -> texts.add(Keys.join(keys.toParts(key))));
        return writer.invalidate(name, texts);
    }

    @Override
    public Write clear() {
        return writer.invalidate(name, null);
    }
}
