package io.freshet.spring;

import io.freshet.Codec;
import io.freshet.Codecs;
import io.freshet.Freshet;
import io.freshet.FreshetCache;
import io.freshet.Freshness;
import io.freshet.KeyCodec;
import io.freshet.Write;
import java.time.Duration;
import java.util.Collection;
import java.util.concurrent.CompletableFuture;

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
    public Freshness freshness() {
        return new Freshness(false, Duration.ZERO, null);
    }
}
