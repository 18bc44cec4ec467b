package io.freshet.benchmarks;

import io.freshet.Freshet;
import io.freshet.FreshetCache;
import io.freshet.benchmarks.contenders.Application;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.springframework.context.ConfigurableApplicationContext;

/**
 * A node in its own JVM that holds every key in L1, and notes when it stops serving each, in the writer's order. It goes
 * by the log alone.
 */
public final class Observer {

    static final String READY = "Holding every key";
    static final String SERVED = "Last served at: ";
    static final String EVICTED = "Evicted at: ";
    static final String DONE = "Every key is evicted";

    private static final long POLL_NANOS = 200_000;

    private Observer() {}

    public static void main(String[] arguments) {
        int keys = Integer.parseInt(arguments[0]);
        try (ConfigurableApplicationContext context =
                Application.start(Map.of("freshet.publisher.enabled", false, "freshet.hints", false))) {
            Freshet freshet = context.getBean(Freshet.class);
            FreshetCache<Long, String> cache = CommitToEviction.open(freshet);
            Application.catchUp(freshet, () -> {});
            Application.preload(cache, keys, Long::valueOf);
            System.out.println(READY);
            long[] servedAt = new long[keys];
            long[] evictedAt = new long[keys];
            for (int key = 0; key < keys; key++) {
                for (long began = System.nanoTime(); cache.get((long) key) != null; began = System.nanoTime()) {
                    servedAt[key] = began;
                    LockSupport.parkNanos(POLL_NANOS);
                }
                evictedAt[key] = System.nanoTime();
            }
            System.out.println(SERVED + Arrays.toString(servedAt));
            System.out.println(EVICTED + Arrays.toString(evictedAt));
            System.out.println(DONE);
        }
    }

    /** The times after one of the labels. A key that was gone at the first look was served at 0. */
    static long[] times(String output, String label) {
        int from = output.indexOf(label) + label.length() + 1;
        return Arrays.stream(output.substring(from, output.indexOf(']', from)).split(", ", -1))
                .mapToLong(Long::parseLong)
                .toArray();
    }
}
