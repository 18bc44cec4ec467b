package io.freshet.node;

import static java.util.Objects.requireNonNull;

import io.freshet.OverloadedException;
import io.freshet.runtime.Clock;
import io.freshet.runtime.Futures;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;

/** Runs a reader's loads on Freshet's threads, so that it need not wait for them. Thread-safe. */
final class Background<K, V> {
    private final Loads<K, V> loads;
    private final Callers callers;
    private final Clock clock;
    private final UnaryOperator<Runnable> context;
    private final Duration timeout;
    private final String cache;
    private final CacheMeters meters;

    Background(String cache, Loads<K, V> loads, CacheSettings settings, CacheMeters meters, NodeParts node) {
        this.cache = cache;
        this.loads = loads;
        this.callers = node.callers();
        this.clock = node.clock();
        this.context = node.settings().context();
        this.timeout = settings.loadTimeout();
        this.meters = meters;
    }

    /** Call on the reader's thread. Returns the loader as it must be for another, if this reader can time out. */
    Loader<K, V> prepare(Loader<K, V> loader, Caller caller) {
        return timesOut(caller) ? carry(loader) : loader;
    }

    /** A reader that held a connection while its load waited for another could exhaust the pool. */
    private boolean timesOut(Caller caller) {
        return !timeout.isZero() && !caller.holdsResources() && caller.canDetachLoads();
    }

    /** Call on the reader's thread. The result runs the loader in the context that the thread has now. */
    Loader<K, V> carry(Loader<K, V> loader) {
        AtomicReference<Runnable> call = new AtomicReference<>();
        Runnable inContext = context.apply(() -> requireNonNull(call.get()).run());
        return (keys, frame) -> {
            AtomicReference<CompletableFuture<Map<K, Fill<V>>>> loading = new AtomicReference<>();
            call.set(() -> loading.set(Futures.attempt(() -> loader.loadElsewhere(keys, frame))));
            inContext.run();
            return requireNonNull(loading.get(), "The context did not run the load that it was given");
        };
    }

    /**
     * Answers every lookup, or fails. A load that outlasts the timeout goes on, keeps its place under the cap, and is
     * stored.
     */
    CompletableFuture<Void> load(List<Lookup<K, V>> lookups, Loader<K, V> prepared, Caller reader) {
        // A lock whose holder is gone must leave time for a load.
        Caller caller = timeout.isZero() ? reader : reader.withLocksUntil(clock.nanos() + timeout.toNanos() / 2);
        if (!timesOut(caller)) {
            return loads.load(lookups, prepared, caller);
        }
        List<Lookup<K, V>> twins = Lookup.twins(lookups, Tolerance.UNEXPIRED);
        Caller detached = callers.detached(caller, caller.async());
        CompletableFuture<Void> loading = detached.pace().start(() -> loads.load(twins, prepared, detached));
        return caller.pace().until(loading, timeout.toNanos()).thenAccept(ended -> {
            if (!ended) {
                meters.loadTimeouts.increment();
                throw new OverloadedException("A load in the cache " + cache + " outlasted its load-timeout");
            }
            loading.join();
            Lookup.answerAs(lookups, twins);
        });
    }
}
