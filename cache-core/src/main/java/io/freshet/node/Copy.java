package io.freshet.node;

import io.freshet.Codec;
import io.freshet.runtime.Clock;
import org.jspecify.annotations.Nullable;

/**
 * A value, or its absence, as readers share it.
 *
 * <p>Only its life, its count of reads and what the auditor notes change, and a hit takes no lock. Each life that is
 * ever written is one that the copy may have, and a count that loses an update is still a fair estimate.
 */
final class Copy<V> {
    /** Caffeine's node, the map's entry, this object, and the headers of a key and of an array. */
    private static final int OVERHEAD_BYTES = 320;

    private static final int BYTES_PER_FURTHER_PART = 96;

    /** Reads count half as much after each 2^36 ns, which is 69 s. */
    private static final int HALF_LIFE_BITS = 36;

    private final @Nullable V shared;
    private final byte @Nullable [] encoded;

    final boolean absent;
    final boolean inL1Only;
    final Tags tags;

    /** Its data, and that of all it was built from, was read no earlier than this. */
    final long loadedAsOf;

    final int weight;

    /** Whether it, or a copy that it was built from, was put, and no audit has found it equal to a load. */
    volatile boolean restsOnPut;

    // Its life, without an object of its own. Guarded by this.
    private long lifeDueAt;
    private long expiresAt;
    private long endsAt;

    /** For a hit, which takes no lock. While the copy is picked, a time long past. */
    private volatile long dueAt;

    private Pick pick = Pick.NONE;

    private int reads;
    private int readsEpoch;

    /** What a copy holds: the value if readers may share it, and otherwise only its bytes. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Held<V>(@Nullable V shared, byte @Nullable [] encoded, boolean absent, boolean inL1Only, long heapBytes) {}

    Copy(String key, Held<V> held, Tags tags, long loadedAsOf, Life life, boolean restsOnPut) {
        this.restsOnPut = restsOnPut;
        this.shared = held.shared();
        this.encoded = held.encoded();
        this.absent = held.absent();
        this.inL1Only = held.inL1Only();
        this.tags = tags;
        this.loadedAsOf = loadedAsOf;
        this.lifeDueAt = life.dueAt();
        this.expiresAt = life.expiresAt();
        this.endsAt = life.endsAt();
        this.dueAt = life.dueAt();
        long keyBytes = 2L * key.length();
        for (int comma = key.indexOf(','); comma >= 0; comma = key.indexOf(',', comma + 1)) {
            keyBytes += BYTES_PER_FURTHER_PART;
        }
        this.weight = (int) Math.min(OVERHEAD_BYTES + keyBytes + held.heapBytes() + tags.weight(), 1 << 30);
    }

    @Nullable
    V value(Codec<V> codec) {
        return encoded == null ? shared : codec.decode(encoded);
    }

    synchronized Life life() {
        return new Life(lifeDueAt, expiresAt, endsAt);
    }

    synchronized void live(Life changed) {
        lifeDueAt = changed.dueAt();
        expiresAt = changed.expiresAt();
        endsAt = changed.endsAt();
        dueAt = pick == Pick.NONE ? changed.dueAt() : Clock.NEVER;
    }

    /** Sends its next reader the long way. A favoured pick stays one. */
    synchronized void pick(Pick wanted) {
        pick = pick == Pick.FAVOURED ? pick : wanted;
        live(life());
    }

    synchronized Pick takePick() {
        Pick taken = pick;
        pick = Pick.NONE;
        live(life());
        return taken;
    }

    synchronized boolean isPicked() {
        return pick != Pick.NONE;
    }

    boolean isDue(long now) {
        return now >= dueAt;
    }

    /** The freshness rule and the tags. Read {@code freshAsOf} before the copy, and the clock after it. */
    boolean isCurrent(long freshAsOf, long notBefore) {
        return Math.max(freshAsOf, loadedAsOf) > notBefore && tags.areLive();
    }

    void addReads(int more, long now) {
        reads = (int) Math.min((long) recentReads(now) + more, Integer.MAX_VALUE);
        readsEpoch = (int) (now >>> HALF_LIFE_BITS);
    }

    int recentReads(long now) {
        return reads >> Math.min(Math.max(0, (int) (now >>> HALF_LIFE_BITS) - readsEpoch), Integer.SIZE - 1);
    }

    void takeReadsOf(Copy<V> replaced) {
        reads = replaced.reads;
        readsEpoch = replaced.readsEpoch;
    }
}
