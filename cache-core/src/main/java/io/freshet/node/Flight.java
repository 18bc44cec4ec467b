package io.freshet.node;

import io.freshet.FreshetException;
import io.freshet.runtime.Futures;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** One call of a loader that other readers may wait for. Its leader writes; {@link #landed} publishes the outcome. */
final class Flight<V> {
    final long createdAt;
    final CompletableFuture<Boolean> landed = new CompletableFuture<>();

    private volatile @Nullable Stamp stamp;
    private Map<String, Optional<Loaded<V>>> results = Map.of();
    private @Nullable Throwable failure;

    Flight(long createdAt) {
        this.createdAt = createdAt;
    }

    void start(Stamp started) {
        stamp = started;
    }

    void land(@Nullable Map<String, Optional<Loaded<V>>> loaded, @Nullable Throwable thrown) {
        results = loaded == null ? Map.of() : loaded;
        failure = thrown == null ? null : Futures.cause(thrown);
        landed.complete(true);
    }

    /** A flight that is still waiting for its turn will start after the reader arrived. */
    boolean mayServe(Demand demand) {
        Stamp started = stamp;
        return started == null || demand.accepts(started, started.started);
    }

    boolean landedUnstarted() {
        return landed.isDone() && stamp == null;
    }

    /** After landing: whether the key was loaded, but for the leader alone. */
    boolean withheld(String key) {
        return Optional.empty().equals(results.get(key));
    }

    /** After landing: returns the key's result, if any, or throws the failure of a load that this reader shared. */
    @Nullable
    Loaded<V> result(String key, Demand demand) {
        if (failure == null || stamp == null || !mayServe(demand)) {
            return results.getOrDefault(key, Optional.empty()).orElse(null);
        }
        throw new CompletionException(
                null,
                failure instanceof Exception
                        ? failure
                        : new FreshetException("The load that this read shared has failed", failure));
    }
}
