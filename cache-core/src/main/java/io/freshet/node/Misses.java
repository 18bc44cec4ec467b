package io.freshet.node;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.freshet.runtime.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/**
 * Remembers one cache's misses whose readers may come back with a {@code put}, which then counts from the miss.
 *
 * <p>Thread-safe. A put on a thread that missed is paired with that thread's last miss. Any other may be the late
 * answer to any of them, so it counts from the earliest and uses up the latest.
 */
final class Misses {
    private static final int MAX_KEYS = 100_000;
    private static final int MAX_PER_KEY = 16;
    private static final Duration MEMORY = Duration.ofMinutes(10);

    /** For a reader that may go on in any thread. */
    private static final long NO_THREAD = -1;

    private record Miss(long thread, long at, Stamp stamp) {}

    private final Cache<String, List<Miss>> byKey;
    private final Clock clock;

    @SuppressWarnings("ThreadLocalUsage") // One for each cache.
    private final ThreadLocal<Long> lastClear = ThreadLocal.withInitial(() -> Clock.NEVER);

    private volatile boolean used;

    Misses(Clock clock, Executor executor) {
        this.clock = clock;
        byKey = Caffeine.newBuilder()
                .executor(executor)
                .ticker(clock::nanos)
                .maximumSize(MAX_KEYS)
                .expireAfterWrite(MEMORY)
                .build();
    }

    @SuppressWarnings("deprecation") // Its successor needs Java 19.
    private static long thread() {
        return Thread.currentThread().getId();
    }

    void note(String key, Stamp stamp, boolean async) {
        used = true;
        Miss miss = new Miss(async ? NO_THREAD : thread(), clock.nanos(), stamp);
        update(key, misses -> {
            misses.removeIf(other -> !async && other.thread() == miss.thread());
            misses.add(miss);
            misses.sort(Comparator.comparingLong(each -> each.stamp().started));
            if (misses.size() > MAX_PER_KEY) {
                misses.remove(MAX_PER_KEY);
            }
        });
    }

    /** The calling thread knows better than its miss, having written the key itself. */
    void forget(String key) {
        if (used) {
            update(key, misses -> misses.removeIf(miss -> miss.thread() == thread()));
        }
    }

    void forgetAll() {
        lastClear.set(clock.nanos());
    }

    /** Returns the earlier of the given stamp and that of the miss which a put answers. */
    Stamp answer(String key, Stamp given) {
        Stamp[] earliest = {given};
        if (used) {
            update(key, misses -> {
                Miss own = misses.stream()
                        .filter(miss -> miss.thread() == thread())
                        .findAny()
                        .orElse(null);
                if (!misses.isEmpty()) {
                    Miss answered = own != null ? own : misses.get(0);
                    misses.remove(own != null ? own : misses.get(misses.size() - 1));
                    if (answered.stamp().started < given.started && (own == null || own.at() > lastClear.get())) {
                        earliest[0] = answered.stamp();
                    }
                }
            });
        }
        return earliest[0];
    }

    private void update(String key, Consumer<List<Miss>> change) {
        byKey.asMap().compute(key, (same, before) -> {
            List<Miss> misses = before == null ? new ArrayList<>(1) : before;
            change.accept(misses);
            return misses.isEmpty() ? null : misses;
        });
    }
}
