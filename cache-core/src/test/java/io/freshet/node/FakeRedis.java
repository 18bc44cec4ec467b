package io.freshet.node;

import io.freshet.runtime.Pace;
import io.freshet.shared.Entry;
import io.freshet.shared.Mark;
import io.freshet.shared.SharedEntries;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;

/** Never deletes anything, like a Redis that misses every sweep. */
final class FakeRedis implements SharedEntries {
    final Map<String, Entry> entries = new ConcurrentHashMap<>();
    final LongSupplier nanos;
    volatile Mark mark;
    volatile Runnable afterRead = () -> {};

    FakeRedis(LongSupplier nanos) {
        this.nanos = nanos;
    }

    @Override
    public CompletableFuture<Map<String, Found>> read(long id, String name, List<String> keys, Pace pace) {
        Map<String, Found> found = new HashMap<>();
        for (String key : keys) {
            Entry entry = entries.get(id + name + key);
            if (entry != null) {
                found.put(key, new Found(entry, mark));
            }
        }
        afterRead.run();
        return CompletableFuture.completedFuture(found);
    }

    @Override
    public void fill(long id, String name, String key, Entry entry) {
        entries.put(id + name + key, entry);
    }
}
