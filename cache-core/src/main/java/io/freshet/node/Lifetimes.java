package io.freshet.node;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.freshet.runtime.Clock;
import io.freshet.shared.Entry;
import java.time.Duration;
import java.util.SplittableRandom;

/** Works out when one cache's copies expire, and when they are due to be extended or refreshed. Immutable. */
final class Lifetimes {
    private static final long LONGEST_RETRY = Duration.ofSeconds(1).toNanos();

    /** How long an expired value is still served. */
    final long grace;

    private final long ttl;
    private final long absentTtl;
    private final long maxTtl;
    private final double jitter;
    private final long extendWhenLeft;
    private final long refreshWhenLeft;
    private final long leastExtension;
    private final long retry;

    Lifetimes(CacheSettings settings) {
        ttl = settings.ttl().toNanos();
        absentTtl = Math.min(settings.absentTtl().toNanos(), ttl);
        maxTtl = Math.max(settings.maxTtl().toNanos(), ttl);
        jitter = settings.ttlJitter();
        grace = settings.serveExpired().toNanos();
        double shortest = ttl * (1 - jitter);
        // So a key costs Redis about ten writes in a TTL, however often it is read.
        extendWhenLeft = (long) (shortest * 0.9);
        refreshWhenLeft = (long) (shortest * settings.refreshAhead());
        leastExtension = ttl / 50;
        retry = Math.min(LONGEST_RETRY, ttl / 20);
    }

    Life ofLoad(String key, boolean absent, long now) {
        long expiresAt = now + jittered(key, absent ? absentTtl : ttl);
        return life(absent, expiresAt, absent ? expiresAt : now + jittered(key, maxTtl));
    }

    /** What the entry has left, unless this node's own settings allow less. */
    Life ofEntry(Entry entry, long askedAt) {
        boolean absent = entry.content().isAbsent();
        long left = clamped(entry.ttlMillis(), absent ? absentTtl : ttl);
        long most = absent || maxTtl == ttl ? left : Math.max(left, clamped(entry.maxTtlMillis(), maxTtl));
        return life(absent, askedAt + left, askedAt + most);
    }

    private static long clamped(long millis, long mostNanos) {
        return Math.max(Clock.NEVER, Math.min(MILLISECONDS.toNanos(millis), mostNanos));
    }

    private Life life(boolean absent, long expiresAt, long endsAt) {
        if (endsAt - expiresAt > leastExtension) {
            return new Life(expiresAt - extendWhenLeft, expiresAt, endsAt);
        }
        return new Life(absent ? expiresAt : expiresAt - refreshWhenLeft, expiresAt, expiresAt);
    }

    /** By the key and not by chance, so that a later fill by another node never expires sooner. */
    private long jittered(String key, long nanos) {
        return nanos - (long) (nanos * jitter * new SplittableRandom(key.hashCode()).nextDouble());
    }

    /** The life that a read asks for. */
    long extension(String key) {
        return jittered(key, ttl);
    }

    boolean canExtend(Life life, long now) {
        return now < life.expiresAt() && life.endsAt() > life.expiresAt();
    }

    /** A life that gained nothing is not tried again. */
    Life extended(Life life, long granted) {
        long expiresAt = Math.max(life.expiresAt(), Math.min(granted, life.endsAt()));
        return life(false, expiresAt, expiresAt - life.expiresAt() > leastExtension ? life.endsAt() : expiresAt);
    }

    boolean needsRefresh(Life life, long now) {
        return now >= life.expiresAt() - refreshWhenLeft && !canExtend(life, now);
    }

    /** Lets reads take the short way again while the work that one of them started is under way. */
    Life postponed(Life life, long now) {
        long latest = life.expiresAt() + (canExtend(life, now) ? 0 : grace);
        return new Life(Math.min(now + retry, latest), life.expiresAt(), life.endsAt());
    }
}
