package io.freshet.spring.cache;

import static io.freshet.FreshetCache.MAX_BATCH;
import static java.util.Objects.requireNonNull;

import io.freshet.Read;
import io.freshet.node.Absences;
import io.freshet.node.Fill;
import io.freshet.node.LoadFrame;
import io.freshet.node.TieredCache.Reading;
import io.freshet.spring.annotation.CacheableEach;
import io.freshet.spring.cache.Returns.Result;
import io.freshet.spring.cache.Returns.Setting;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A method's {@link CacheableEach}. Thread-safe. */
final class BulkReads implements CachedMethod.Reader {
    private static final Set<Class<?>> COLLECTIONS = Set.of(List.class, Set.class, Collection.class, Iterable.class);

    private final Operation operation;
    private final Returns returns;
    private final Tagging tagging;
    private final Filtering filtering;
    private final KeyCheck keyCheck;
    private final ValueType type;
    private final Class<?> resultType;
    private final int idsAt;
    private final boolean takesSet;

    /** Null if the method returns a map. */
    private final @Nullable CallExpression idOfValue;

    BulkReads(
            CachedMethod method,
            CacheableEach declared,
            Operation operation,
            ValueTypes types,
            Returns returns,
            Tagging tagging,
            Filtering filtering,
            KeyCheck keyCheck) {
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
        this.operation = operation;
        this.returns = returns;
        this.tagging = tagging;
        this.filtering = filtering;
        this.keyCheck = keyCheck;
        this.type = types.declare(returns.result.getGeneric(returnsMap ? 1 : 0));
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
        BulkRead read = new BulkRead(call, KeyFields.elements(given));
        return returns.deliver(setting -> setting.seesOnlyCommitted() ? read.start(setting) : setting.bypass(call));
    }

    /** One call. Its cache and keys are found on the caller's thread. */
    private final class BulkRead {
        private final Call call;
        private final SpringCache cache;
        private final Map<@Nullable Object, CacheKey> keys = new LinkedHashMap<>();

        BulkRead(Call call, List<@Nullable Object> ids) {
            this.call = call;
            this.cache = operation.ownCache(call);
            ids.forEach(id -> keys.put(id, operation.generatedKey(call, argumentsWith(id))));
        }

        private @Nullable Object[] argumentsWith(@Nullable Object inPlaceOfIds) {
            @Nullable Object[] arguments = call.arguments.clone();
            arguments[idsAt] = inPlaceOfIds;
            return arguments;
        }

        CompletableFuture<Result> start(Setting setting) {
            Set<Integer> kinds = keys.values().stream().map(CacheKey::kind).collect(Collectors.toSet());
            Reading<Stored> reading = new Reading<>(
                    stored -> stored != null && kinds.contains(stored.keyKind()) && type.admits(stored),
                    returns.isAsync(),
                    setting.outer(),
                    null);
            MethodLoader loader = (missing, frame, elsewhere) -> load(missing, frame, setting, elsewhere);
            Absences<Object, Stored> absences = filtering.absences(cache, call, type);
            List<Object> all = keys.values().stream().map(CacheKey::canonical).toList();
            Map<Object, Read<Stored>> reads = new HashMap<>();
            CompletableFuture<Void> done = CompletableFuture.allOf();
            for (int from = 0; from < all.size(); from += MAX_BATCH) {
                List<Object> batch = all.subList(from, Math.min(from + MAX_BATCH, all.size()));
                done = done.thenCompose(earlier -> cache.tiers.readAll(batch, loader, absences, reading))
                        .thenAccept(reads::putAll);
            }
            return done.thenApply(last -> new Result(gather(reads)));
        }

        private CompletableFuture<Map<Object, Fill<Stored>>> load(
                Set<Object> missing, LoadFrame frame, Setting setting, boolean elsewhere) throws Throwable {
            Map<@Nullable Object, CacheKey> asked = new LinkedHashMap<>(keys);
            asked.values().removeIf(key -> !missing.contains(key.canonical()));
            Object ids = takesSet ? new LinkedHashSet<>(asked.keySet()) : new ArrayList<>(asked.keySet());
            @Nullable Object[] arguments = argumentsWith(ids);
            Function<Result, Map<Object, Fill<Stored>>> fills = result -> fills(asked, byId(result.get()));
            return elsewhere
                    ? keyCheck.around(
                            call,
                            now -> isUnchanged(now, missing),
                            () -> setting.await().of(OuterTransaction.proceed(call, arguments), frame),
                            fills)
                    : setting.await().of(call.proceed(arguments), frame).thenApply(fills);
        }

        /** The ids were copied, so the caller is free to reuse their collection. */
        private boolean isUnchanged(Call now, Set<Object> missing) {
            return operation.ownCache(now).equals(cache)
                    && keys.entrySet().stream()
                            .filter(entry -> missing.contains(entry.getValue().canonical()))
                            .allMatch(entry -> operation
                                    .generatedKey(now, argumentsWith(entry.getKey()))
                                    .equals(entry.getValue()));
        }

        private Map<String, Object> byId(@Nullable Object result) {
            Map<String, Object> found = new HashMap<>();
            if (result instanceof Map<?, ?> map) {
                map.forEach((id, value) -> {
                    if (value != null) {
                        found.put(text(id), value);
                    }
                });
            } else if (result != null) {
                for (Object value : KeyFields.elements(result)) {
                    Object other = value == null
                            ? null
                            : found.put(text(requireNonNull(idOfValue).value(call, value)), value);
                    if (other != null && !other.equals(value)) {
                        throw misuse("several values for one id. Return a Map from each id to a list.");
                    }
                }
            }
            return found;
        }

        /** Ids are matched by text, since the database may spell one in its own way. */
        private String text(@Nullable Object id) {
            return cache.tiers.text(CacheKey.of(id).canonical());
        }

        private Map<Object, Fill<Stored>> fills(Map<@Nullable Object, CacheKey> asked, Map<String, Object> found) {
            Set<String> unclaimed = new HashSet<>(found.keySet());
            Map<Object, Fill<Stored>> fills = new HashMap<>();
            asked.forEach((id, key) -> {
                String text = text(id);
                Object value = found.get(text);
                unclaimed.remove(text);
                // A key generator may give two ids one key.
                if (value != null || !fills.containsKey(key.canonical())) {
                    fills.put(
                            key.canonical(),
                            new Stored(cache.types.of(value, type), key.kind(), value)
                                    .fill(tagging.tags(call, value), true));
                }
            });
            // It probably belongs to an id that would otherwise be cached as absent.
            if (!unclaimed.isEmpty()) {
                throw misuse(
                        "a value for an id that it was not asked for. Check the attribute id, or set key-ignores.");
            }
            return fills;
        }

        private IllegalStateException misuse(String what) {
            return new IllegalStateException("The @CacheableEach method " + call.method.method + " returned " + what);
        }

        private Object gather(Map<Object, Read<Stored>> reads) {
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
}
