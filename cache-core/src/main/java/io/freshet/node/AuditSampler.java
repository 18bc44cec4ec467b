package io.freshet.node;

import java.util.concurrent.atomic.AtomicReferenceArray;

/**
 * Picks copies in one L1 for the auditor: those whose keys were lately invalidated, and all others in turn.
 *
 * <p>One thread picks, and any may evict. A lost update only loses a sample.
 */
final class AuditSampler<K, V> implements Tier {

    private static final int REMEMBERED_KEYS = 64;

    private final LocalTier<K, V> local;
    private final AtomicReferenceArray<String> invalidated = new AtomicReferenceArray<>(REMEMBERED_KEYS);
    private int evictions;

    AuditSampler(LocalTier<K, V> local) {
        this.local = local;
    }

    @Override
    public void evict(String key) {
        invalidated.lazySet(Math.floorMod(++evictions, REMEMBERED_KEYS), key);
    }

    /** After a clear every copy is new, and none is to be favoured. */
    @Override
    public void drop() {}

    /** Picks the key that was invalidated last among those that are cached again, and returns whether there is one. */
    boolean pickLatelyInvalidated() {
        int latest = evictions;
        for (int back = 0; back < REMEMBERED_KEYS; back++) {
            int slot = Math.floorMod(latest - back, REMEMBERED_KEYS);
            String key = invalidated.get(slot);
            Copy<V> copy = key == null ? null : local.peek(key);
            if (copy != null) {
                // Or a key that is written constantly would get every sample.
                forget(key);
                copy.pick(Pick.FAVOURED);
                return true;
            }
        }
        return false;
    }

    private void forget(String key) {
        for (int slot = 0; slot < REMEMBERED_KEYS; slot++) {
            if (key.equals(invalidated.get(slot))) {
                invalidated.set(slot, null);
            }
        }
    }

    /** Picks the next copies, and returns how many there were. */
    int pickNext(int most) {
        return local.visitNext(most, copy -> copy.pick(Pick.ORDINARY));
    }
}
