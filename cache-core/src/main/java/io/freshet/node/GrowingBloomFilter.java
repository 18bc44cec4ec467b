package io.freshet.node;

import com.google.common.hash.BloomFilter;
import com.google.common.hash.Funnels;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Bloom filters of doubling size, so that nobody must know the number of keys. Thread-safe; reads take no lock. */
final class GrowingBloomFilter {
    static final long MAX_KEYS = 100_000_000;

    private static final long LEAST_CAPACITY = 1 << 16;

    /** For each layer, of which there are at most 11. That takes 2.2 bytes for each key. */
    private static final double FALSE_POSITIVES = 0.0002;

    private final List<BloomFilter<CharSequence>> layers = new CopyOnWriteArrayList<>();
    private long nextCapacity;
    private long room;
    private volatile long size;

    GrowingBloomFilter(long expectedKeys) {
        nextCapacity = Math.max(LEAST_CAPACITY, expectedKeys);
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // Written under the lock.
    synchronized void add(String key) {
        if (mightContain(key) || ++size > MAX_KEYS) {
            return;
        }
        if (room == 0) {
            room = Math.min(nextCapacity, MAX_KEYS - size + 1);
            nextCapacity *= 2;
            layers.add(BloomFilter.create(Funnels.unencodedCharsFunnel(), room, FALSE_POSITIVES));
        }
        layers.get(layers.size() - 1).put(key);
        room--;
    }

    boolean mightContain(String key) {
        for (BloomFilter<CharSequence> layer : layers) {
            if (layer.mightContain(key)) {
                return true;
            }
        }
        return isFull();
    }

    /** A full filter might contain anything. */
    boolean isFull() {
        return size > MAX_KEYS;
    }

    long size() {
        return size;
    }
}
