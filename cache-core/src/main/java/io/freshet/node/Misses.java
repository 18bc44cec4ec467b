package io.freshet.node;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.freshet.runtime.Clock;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Remembers one cache's misses whose readers may come back with a {@code put}, which then counts from the miss.
 *
 * <p>Thread-safe, under each key's lock. A put on a thread that missed answers that thread's last miss, which nobody
 * else can take from it. Any other put may be a write, or the late answer to any miss. So it counts from the earliest
 * and uses one up, and that one stays a while longer in case it was not the one answered.
 */
final class Misses {
    private static final int MAX_KEYS = 100_000;
    private static final int MAX_PER_KEY = 4096;
    private static final Duration MEMORY = Duration.ofMinutes(10);

    /** How long a miss holds for puts on other threads. */
    private static final long HANDOVER = Duration.ofMinutes(1).toNanos();

    private static final long NO_THREAD = -1;

    private record Miss(long at, Stamp stamp) {}

    private static final class OfKey {
        final Map<Long, Miss> byThread = new HashMap<>(2);

        /** The threads whose readers may also have handed their miss to another thread, oldest first. */
        final Set<Long> handed = new LinkedHashSet<>(2);

        /** Oldest first. */
        final Deque<Miss> async = new ArrayDeque<>(1);

        @Nullable
        Miss lingering;

        /** The thread that used it up, if that cannot be the one that answers it again. */
        long lingeringExceptFor;
    }

    private final Cache<String, OfKey> byKey;
    private final Clock clock;
    private volatile boolean used;

    Misses(Clock clock, Executor executor) {
        this.clock = clock;
        byKey = Caffeine.newBuilder()
                .executor(executor)
                .ticker(clock::nanos)
                .maximumWeight(MAX_KEYS)
                .<String, OfKey>weigher((key, misses) -> 1 + (misses.byThread.size() + misses.async.size()) / 4)
                .expireAfterWrite(MEMORY)
                .build();
    }

    @SuppressWarnings("deprecation") // Its successor needs Java 19.
    private static long thread() {
        return Thread.currentThread().getId();
    }

    void note(String key, Stamp stamp, boolean async) {
        used = true;
        Miss miss = new Miss(clock.nanos(), stamp);
        update(key, misses -> {
            if (!async && (misses.byThread.size() < MAX_PER_KEY || misses.byThread.containsKey(thread()))) {
                misses.byThread.put(thread(), miss);
                misses.handed.remove(thread());
                misses.handed.add(thread());
            } else if (misses.async.size() < MAX_PER_KEY) {
                misses.async.add(miss);
            }
        });
    }

    /** The calling thread has found the key after all, as one that polls does. */
    void found(String key) {
        if (used) {
            update(key, misses -> {
                misses.byThread.remove(thread());
                misses.handed.remove(thread());
            });
        }
    }

    /** Returns the earlier of the given stamp and that of the miss which a put answers. */
    Stamp answer(String key, Stamp given) {
        List<Stamp> stamps = new ArrayList<>(List.of(given));
        if (used) {
            update(key, misses -> {
                Miss own = misses.byThread.remove(thread());
                misses.handed.remove(thread());
                (own != null ? List.of(own) : useUpOthers(misses)).forEach(miss -> stamps.add(miss.stamp()));
            });
        }
        return Collections.min(stamps, Comparator.comparingLong(stamp -> stamp.started));
    }

    private List<Miss> useUpOthers(OfKey misses) {
        List<Miss> possible = new ArrayList<>(2);
        long recent = clock.nanos() - HANDOVER;
        misses.handed.stream()
                .map(thread -> requireNonNull(misses.byThread.get(thread)))
                .filter(miss -> miss.at() > recent)
                .forEach(possible::add);
        misses.handed.clear();
        if (misses.lingering != null && misses.lingering.at() <= recent) {
            misses.lingering = null;
        }
        while (!misses.async.isEmpty() && misses.async.getFirst().at() <= recent) {
            misses.async.removeFirst();
        }
        if (!misses.async.isEmpty()) {
            possible.add(misses.async.getFirst());
            misses.lingering = misses.async.removeLast();
            misses.lingeringExceptFor = NO_THREAD;
        } else if (!possible.isEmpty()) {
            misses.lingering = possible.get(possible.size() - 1);
            misses.lingeringExceptFor = thread();
        } else if (misses.lingering != null && misses.lingeringExceptFor != thread()) {
            possible.add(misses.lingering);
        }
        return possible;
    }

    private void update(String key, Consumer<OfKey> change) {
        byKey.asMap().compute(key, (same, before) -> {
            OfKey misses = before == null ? new OfKey() : before;
            change.accept(misses);
            return misses.byThread.isEmpty() && misses.async.isEmpty() && misses.lingering == null ? null : misses;
        });
    }
}
