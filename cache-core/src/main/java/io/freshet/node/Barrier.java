package io.freshet.node;

import io.freshet.Version;
import io.freshet.outbox.CounterRow.Counter;
import io.freshet.outbox.Roll;
import io.freshet.outbox.Roll.Member;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The members that have yet to apply the writes committed before one snapshot. For one thread.
 *
 * <p>A node that joins later serves nothing from before its join, and one whose row is gone serves nothing at all.
 * Neither holds across a failover, which may lose a row, so only a roll of the barrier's own log counts.
 */
final class Barrier {

    private final @Nullable Counter counter;
    private final Map<Long, Member> silent;
    private long patience;

    /** Without a counter the roll may be incomplete, and the writes wait out {@code largestBound}. */
    Barrier(Roll raised, long largestBound) {
        counter = raised.counter();
        silent = new HashMap<>(raised.members());
        patience = counter == null ? largestBound : largestSilentBound();
    }

    void update(Roll roll) {
        Counter raised = counter;
        Counter now = roll.counter();
        if (raised == null || now == null || now.logId() != raised.logId()) {
            return;
        }
        silent.keySet().removeIf(id -> {
            Member member = roll.members().get(id);
            return member == null || covers(member.acknowledged(), raised);
        });
        patience = largestSilentBound();
    }

    /** The round past the counter took its snapshot after the barrier's. */
    private static boolean covers(Version acknowledged, Counter raised) {
        return acknowledged.logId() == raised.logId() && acknowledged.number() > raised.claimed();
    }

    private long largestSilentBound() {
        return silent.values().stream()
                .mapToLong(member -> member.maxStaleness().toNanos())
                .max()
                .orElse(0);
    }

    /** How long after its commit a write may return, in nanoseconds: 0 once all have acknowledged. */
    long patience() {
        return patience;
    }
}
