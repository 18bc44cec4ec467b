package io.freshet.node;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.freshet.FreshetException;
import io.freshet.runtime.Waits;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/** One call of a loader that other readers may wait for. Its leader writes; the latch publishes the outcome. */
final class Flight<V> {

    final long createdAt;
    private final CountDownLatch landed = new CountDownLatch(1);
    private volatile @Nullable Stamp stamp;
    private Map<String, Loaded<V>> results = Map.of();
    private @Nullable Throwable failure;

    Flight(long createdAt) {
        this.createdAt = createdAt;
    }

    void start(Stamp started) {
        stamp = started;
    }

    void succeed(Map<String, Loaded<V>> loaded) {
        results = loaded;
    }

    void fail(Throwable thrown) {
        failure = thrown;
    }

    void land() {
        landed.countDown();
    }

    /** A flight that is still waiting for its turn will start after the reader arrived. */
    boolean mayServe(Demand demand) {
        Stamp started = stamp;
        return started == null || demand.accepts(started, started.started);
    }

    boolean await(long limitNanos) {
        return Waits.upTo(limitNanos, nanos -> landed.await(nanos, NANOSECONDS));
    }

    /** After landing: returns the key's result, if any, or throws the failure of a load that this reader shared. */
    @Nullable
    Loaded<V> result(String key, Demand demand) {
        if (failure == null || stamp == null || !mayServe(demand)) {
            return results.get(key);
        }
        throw failure instanceof RuntimeException unchecked
                ? unchecked
                : new FreshetException("The load that this read shared has failed", failure);
    }
}
