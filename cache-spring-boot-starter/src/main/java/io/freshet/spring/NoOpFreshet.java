package io.freshet.spring;

import io.freshet.Codec;
import io.freshet.Codecs;
import io.freshet.Finding;
import io.freshet.Freshet;
import io.freshet.FreshetCache;
import io.freshet.Freshness;
import io.freshet.HotKey;
import io.freshet.KeyCodec;
import io.freshet.Watch;
import io.freshet.Write;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Freshet while it is switched off. */
record NoOpFreshet(Codecs codecs) implements Freshet {
    @Override
    public <K, V> FreshetCache<K, V> cache(String name, KeyCodec<K> keys, Codec<V> values) {
        return new NoOpFreshetCache<>(name);
    }

    @Override
    public Write invalidateTags(Collection<String> tags) {
        return NoOpFreshetCache.WRITE;
    }

    @Override
    public void awaitEverywhere() {}

    @Override
    public CompletableFuture<Void> whenEverywhere() {
        return NoOpFreshetCache.WRITE.whenEverywhere();
    }

    @Override
    public List<HotKey> hotKeys(String cache, int limit) {
        return List.of();
    }

    @Override
    public List<Finding> findings() {
        return List.of();
    }

    @Override
    public int warmUp(Duration limit) {
        return 0;
    }

    @Override
    public Watch onStaleAnswer(Consumer<String> listener) {
        return () -> {};
    }

    @Override
    public Freshness freshness() {
        return new Freshness(false, false, Duration.ZERO, null);
    }
}
