package io.freshet.publisher;

import io.freshet.outbox.Claims.Claim;
import io.freshet.outbox.CounterRow.Counter;
import io.freshet.runtime.Clock;
import io.freshet.runtime.Timing;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/** Decides when the counter has stood still for long enough to take over. For one thread. */
final class Standby {

    /** Enough to outlast the slowest round that the database's time limits allow. */
    private static final int MAX_DOUBLINGS = 8;

    private final Clock clock;
    private final Random random;
    private final long baseDelay;

    private @Nullable Counter seen;
    private long due;
    private int doublings;

    Standby(Timing timing, Clock clock, Random random) {
        this.clock = clock;
        this.random = random;
        this.baseDelay = timing.takeoverDelay().toNanos();
    }

    boolean shouldTakeOver(Counter counter) {
        if (!counter.equals(seen)) {
            // Claims without a finished round mean that publishers are robbing each other of slow rounds.
            boolean noRound =
                    seen != null && seen.logId() == counter.logId() && seen.published() == counter.published();
            note(counter, noRound ? Math.min(doublings + 1, MAX_DOUBLINGS) : 0);
        }
        return counter.claimed() == 0 || clock.nanos() >= due;
    }

    /** This publisher failed at its own claim: the others get the first try, and it gets the next. */
    void gaveUp(Claim claim) {
        note(new Counter(claim.logId(), claim.version(), claim.previous()), 1);
    }

    private void note(Counter counter, int newDoublings) {
        seen = counter;
        doublings = newDoublings;
        due = clock.nanos() + (long) ((baseDelay << doublings) * (0.8 + 0.4 * random.nextDouble()));
    }
}
