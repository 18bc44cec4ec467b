package io.freshet.node;

import java.util.concurrent.atomic.AtomicLongArray;

/**
 * Remembers, in fixed memory, a version no earlier than each key's last invalidation. A slot keeps its latest key's
 * fingerprint and version, and a floor for all other keys, so a collision costs a miss and never a wrong answer.
 *
 * <p>One thread writes at a time; any may read. The floor is raised before the fingerprint changes, and versions only
 * grow, so a reader that meets a write half done never gets less than it would have got before.
 */
final class InvalidationSlots {

    private static final int FINGERPRINT = 0;
    private static final int VERSION = 1;
    private static final int FLOOR = 2;
    private static final int FIELDS = 3;

    private final int shift;
    private final AtomicLongArray slots;

    InvalidationSlots(int bits) {
        shift = Long.SIZE - bits;
        slots = new AtomicLongArray(FIELDS << bits);
    }

    void note(String cache, String key, long version) {
        long fingerprint = fingerprint(cache, key);
        int slot = slot(fingerprint);
        long before = slots.get(slot + VERSION);
        if (slots.get(slot + FINGERPRINT) != fingerprint) {
            slots.set(slot + FLOOR, before);
            slots.set(slot + FINGERPRINT, fingerprint);
        }
        slots.set(slot + VERSION, Math.max(before, version));
    }

    long lastInvalidated(String cache, String key) {
        long fingerprint = fingerprint(cache, key);
        int slot = slot(fingerprint);
        return slots.get(slot + (slots.get(slot + FINGERPRINT) == fingerprint ? VERSION : FLOOR));
    }

    /** Zero unless the slot still knows this very key. Only for economies, since it errs low. */
    long lastNamed(String cache, String key) {
        long fingerprint = fingerprint(cache, key);
        int slot = slot(fingerprint);
        return slots.get(slot + FINGERPRINT) == fingerprint ? slots.get(slot + VERSION) : 0;
    }

    private static long fingerprint(String cache, String key) {
        return (((long) cache.hashCode() << 32) ^ key.hashCode()) * 0x9E3779B97F4A7C15L;
    }

    private int slot(long fingerprint) {
        return (int) (fingerprint >>> shift) * FIELDS;
    }
}
