package io.freshet;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A {@link FreshetCache} whose calls do not block. Bad arguments are thrown; all other failures are in the future.
 *
 * <p>A loader is called on the caller's thread or on one of Freshet's. Cancelling a future affects no other reader.
 * In a transaction, a session or a servlet request, a read stays on the caller's thread until its loader has
 * returned, and a write joins the transaction.
 */
public interface AsyncCache<K, V> {
    CompletableFuture<@Nullable V> get(K key);

    CompletableFuture<@Nullable V> get(
            K key, Function<? super K, ? extends CompletionStage<? extends @Nullable V>> loader);

    CompletableFuture<Map<K, V>> getAll(
            Collection<? extends K> keys, Function<Set<K>, ? extends CompletionStage<Map<K, V>>> loader);

    CompletableFuture<Write> put(K key, @Nullable V value);

    default CompletableFuture<Write> invalidate(K key) {
        return invalidateAll(List.of(key));
    }

    CompletableFuture<Write> invalidateAll(Collection<? extends K> keys);

    CompletableFuture<Write> clear();
}
