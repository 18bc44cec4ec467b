package io.freshet.checker;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * Judges failed requests and recovery. A request may fail only while its node is down, or while its node cannot use the
 * database, and then it must say so. No fault of Redis, Kafka or a publisher excuses one.
 *
 * <p>Thread-safe: every method takes the monitor.
 */
public final class Availability {
    /** From when whatever was killed has started again. Generous, since machines are busy. */
    public static final Duration RECOVERY_LIMIT = Duration.ofSeconds(60);

    /** A failed request, with its HTTP status or {@link #NO_ANSWER}. */
    public record Failure(String node, long began, long ended, int status, String description) {
        public static final int NO_ANSWER = 0;

        private boolean blamesTheDatabase() {
            return status == 503 || status == 504;
        }
    }

    /** Excuses some of the requests that are under way during it. */
    public final class Outage {
        private final long began;
        private final Predicate<Failure> explains;
        private long ended = Long.MAX_VALUE;

        private Outage(long began, Predicate<Failure> explains) {
            this.began = began;
            this.explains = explains;
        }

        public void end(long at) {
            synchronized (Availability.this) {
                ended = Math.min(ended, at);
            }
        }

        private boolean excuses(Failure failure) {
            return failure.began <= ended && failure.ended >= began && explains.test(failure);
        }
    }

    private final Violations violations;
    private final List<Outage> outages = new ArrayList<>();

    public Availability(Violations violations) {
        this.violations = violations;
    }

    public Outage nodeDown(String node, long at) {
        return begin(at, failure -> failure.node.equals(node));
    }

    public Outage databaseDown(long at) {
        return begin(at, Failure::blamesTheDatabase);
    }

    public Outage databaseDownFor(String node, long at) {
        return begin(at, failure -> failure.node.equals(node) && failure.blamesTheDatabase());
    }

    private synchronized Outage begin(long at, Predicate<Failure> explains) {
        outages.removeIf(old -> old.ended < at - History.MEMORY.toNanos());
        Outage outage = new Outage(at, explains);
        outages.add(outage);
        return outage;
    }

    public synchronized void failed(Failure failure) {
        if (outages.stream().noneMatch(outage -> outage.excuses(failure))) {
            violations.add(Promise.AVAILABILITY, failure.node + ": " + failure.description);
        }
    }

    /** Every node followed the log and served from its cache again. */
    public void recovered(long faultEnded, long at) {
        if (at - faultEnded > RECOVERY_LIMIT.toNanos()) {
            violations.add(Promise.BOUNDED_RECOVERY, "recovery took " + NANOSECONDS.toSeconds(at - faultEnded) + " s");
        }
    }
}
