package io.freshet.spring.cache;

import static java.util.Objects.requireNonNull;

import io.freshet.Read;
import io.freshet.node.Fill;
import io.freshet.node.Loader;
import io.freshet.node.TieredCache.Reading;
import io.freshet.spring.annotation.CacheableEach;
import io.freshet.spring.cache.Returns.Result;
import io.freshet.spring.cache.Returns.Setting;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A method's {@link CacheableEach}. Thread-safe. */
final class BulkReads implements CachedMethod.Reader {
    private static final Set<Class<?>> COLLECTIONS = Set.of(List.class, Set.class, Collection.class, Iterable.class);

    private final SpringCache cache;
    private final Returns returns;
    private final Tagging tagging;
    private final ValueType type;
    private final Class<?> resultType;
    private final int idsAt;
    private final boolean takesSet;

    /** Null if the method returns a map. */
    private final @Nullable CallExpression idOfValue;

    BulkReads(
            CachedMethod method, CacheableEach declared, FreshetCacheManager caches, Returns returns, Tagging tagging) {
        Class<?>[] parameters = method.method.getParameterTypes();
        int[] collections = IntStream.range(0, parameters.length)
                .filter(i -> COLLECTIONS.contains(parameters[i]))
                .toArray();
        resultType = returns.result.toClass();
        boolean returnsMap = resultType == Map.class;
        if (collections.length != 1
                || method.isVarArgs
                || (!returnsMap
                        && (!COLLECTIONS.contains(resultType) || declared.id().isBlank()))) {
            throw new IllegalStateException(
                    "@CacheableEach needs one collection of ids among the parameters, and either "
                            + "a Map as the result, or a collection and the attribute id: " + method.method);
        }
        this.cache = caches.getCache(declared.cache());
        this.returns = returns;
        this.tagging = tagging;
        this.type = caches.types.declare(returns.result.getGeneric(returnsMap ? 1 : 0));
        this.idsAt = collections[0];
        this.takesSet = parameters[idsAt] == Set.class;
        this.idOfValue = returnsMap ? null : method.expression(declared.id());
    }

    @Override
    public @Nullable Object invoke(Call call) throws Throwable {
        Object given = call.arguments[idsAt];
        if (given == null) {
            return call.proceed();
        }
        Map<@Nullable Object, CacheKey> keys = new LinkedHashMap<>();
        KeyFields.elements(given).forEach(id -> keys.put(id, key(call, id)));
        return returns.deliver(
                setting -> setting.seesOnlyCommitted() ? read(call, keys, setting) : setting.bypass(call));
    }

    private CacheKey key(Call call, @Nullable Object id) {
        @Nullable Object[] arguments = call.arguments.clone();
        arguments[idsAt] = id;
        return CacheKey.ofArguments(arguments);
    }

    private CompletableFuture<Result> read(Call call, Map<@Nullable Object, CacheKey> keys, Setting setting) {
        Set<Integer> kinds = keys.values().stream().map(CacheKey::kind).collect(Collectors.toSet());
        Reading<Stored> reading = new Reading<>(
                stored -> stored != null && kinds.contains(stored.keyKind()) && type.admits(stored),
                returns.isAsync(),
                setting.outer(),
                null);
        Loader<Object, Stored> loader = (missing, frame) -> {
            Collection<@Nullable Object> ids = takesSet ? new LinkedHashSet<>() : new ArrayList<>();
            keys.forEach((id, key) -> {
                if (missing.contains(key.canonical())) {
                    ids.add(id);
                }
            });
            @Nullable Object[] arguments = call.arguments.clone();
            arguments[idsAt] = ids;
            return setting.await()
                    .of(call.proceed(arguments), frame)
                    .thenApply(result -> fills(call, keys, missing, result.get()));
        };
        return cache.tiers
                .readAll(keys.values().stream().map(CacheKey::canonical).toList(), loader, reading)
                .thenApply(reads -> new Result(gather(keys, reads)));
    }

    private Map<Object, Fill<Stored>> fills(
            Call call, Map<@Nullable Object, CacheKey> keys, Set<Object> missing, @Nullable Object result) {
        // By text, since the database may spell an id in its own way.
        Map<String, @Nullable Object> found = new HashMap<>();
        BiConsumer<@Nullable Object, @Nullable Object> note =
                (id, value) -> found.put(cache.tiers.text(key(call, id).canonical()), value);
        if (result instanceof Map<?, ?> map) {
            map.forEach(note);
        } else if (result != null) {
            KeyFields.elements(result)
                    .forEach(value -> note.accept(requireNonNull(idOfValue).value(call, value), value));
        }
        Map<Object, Fill<Stored>> fills = new HashMap<>();
        for (CacheKey key : keys.values()) {
            if (missing.contains(key.canonical())) {
                Object value = found.get(cache.tiers.text(key.canonical()));
                fills.put(
                        key.canonical(),
                        new Stored(cache.types.of(value, type), key.kind(), value)
                                .fill(tagging.tags(call, value), true));
            }
        }
        return fills;
    }

    private Object gather(Map<@Nullable Object, CacheKey> keys, Map<Object, Read<Stored>> reads) {
        Map<@Nullable Object, Object> values = new LinkedHashMap<>();
        keys.forEach((id, key) -> {
            Object value = requireNonNull(
                            requireNonNull(reads.get(key.canonical())).value())
                    .value();
            if (value != null) {
                values.put(id, value);
            }
        });
        if (resultType == Map.class) {
            return values;
        }
        return resultType == Set.class ? new LinkedHashSet<>(values.values()) : new ArrayList<>(values.values());
    }
}
