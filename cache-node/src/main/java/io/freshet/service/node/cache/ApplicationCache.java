package io.freshet.service.node.cache;

import io.freshet.FreshetCache;
import io.freshet.Write;
import io.freshet.service.node.table.KeyText;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A cache without a table, which applications fill. The types of its keys are unknown here, so they are taken as sent. */
record ApplicationCache(FreshetCache<String, ?> cache) implements DeclaredCache {

    @Override
    public String keyOf(String spelling) {
        return KeyText.join(List.of(spelling));
    }

    @Override
    public String keyOf(List<@Nullable String> parts) {
        return KeyText.join(parts);
    }

    @Override
    public Write invalidate(List<String> keys) {
        return cache.invalidateAll(keys);
    }

    @Override
    public Write clear() {
        return cache.clear();
    }
}
