package io.freshet.publisher;

import io.freshet.outbox.Members;
import io.freshet.outbox.RollCalls;
import io.freshet.runtime.Clock;
import io.freshet.runtime.Outage;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Removes the members that have gone silent, so that strong writes stop waiting for them. For one thread.
 *
 * <p>It puts every member under suspicion, which a live node lifts at its next probe. A node serves for no longer
 * than its bound and the grace after it last saw itself unsuspected, so one that was seen under the same suspicion for
 * that long serves nothing. Any number of publishers may do this at once.
 */
final class RollCall {

    /** Each call costs every node one small write. */
    static final Duration CALL_INTERVAL = Duration.ofSeconds(3);

    static final Duration LOOK_INTERVAL = Duration.ofMillis(500);

    private static final Logger LOG = LoggerFactory.getLogger(RollCall.class);

    private record Suspect(long member, long suspicion) {}

    private final RollCalls table;
    private final Clock clock;
    private final Random random;
    private final Outage outage = new Outage(LOG, "Calling the roll");

    private Map<Suspect, Long> firstSeen = Map.of();
    private long lastCall = Clock.NEVER;
    private long lastLook = Clock.NEVER;

    RollCall(RollCalls table, Clock clock, Random random) {
        this.table = table;
        this.clock = clock;
        this.random = random;
    }

    /** Does what is due, if anything. */
    void step() {
        long now = clock.nanos();
        if (now - lastLook < LOOK_INTERVAL.toNanos()) {
            return;
        }
        lastLook = now;
        try {
            if (now - lastCall >= CALL_INTERVAL.toNanos()) {
                lastCall = now;
                table.suspectAll(random.nextLong() | 1);
            }
            removeSilent();
            outage.succeeded();
        } catch (RuntimeException e) {
            outage.failed(e);
        }
    }

    private void removeSilent() {
        var members = table.readRoll().members();
        // After the read, so that every suspicion in it began earlier.
        long now = clock.nanos();
        Map<Suspect, Long> seen = new HashMap<>();
        members.forEach((id, member) -> {
            if (member.suspicion() != 0) {
                Suspect suspect = new Suspect(id, member.suspicion());
                long since = firstSeen.getOrDefault(suspect, now);
                seen.put(suspect, since);
                if (now - since >= member.maxStaleness().plus(Members.GRACE).toNanos()) {
                    table.remove(id, member.suspicion());
                }
            }
        });
        firstSeen = seen;
    }
}
