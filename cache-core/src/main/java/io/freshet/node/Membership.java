package io.freshet.node;

import io.freshet.outbox.Members;
import io.freshet.outbox.Members.Standing;
import io.freshet.runtime.Clock;
import io.freshet.runtime.Outage;
import io.freshet.runtime.Timing;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.atomic.AtomicReference;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * This node's row among the members, which is what makes strong writes wait for it.
 *
 * <p>A row is removed only once it has been suspect for the node's bound and {@link Members#GRACE}. So it is certain to
 * be there from the end of its join until that long after it was last seen unsuspected.
 *
 * <p>Each join takes a new id, so a row that is there has
 * been there all along.
 *
 * <p>Thread-safe. Only the running probe calls {@link #keep}. Once the node has left, nothing changes the term.
 */
final class Membership {

    private static final Logger LOG = LoggerFactory.getLogger(Membership.class);

    private record Term(long id, long joinedAt, long until) {}

    private static final Term NOT_JOINED = new Term(0, Clock.NEVER, Clock.NEVER);
    private static final Term LEFT = new Term(0, Long.MAX_VALUE, Clock.NEVER);

    private final Members members;
    private final Clock clock;
    private final Duration maxStaleness;
    private final Random random;
    private final AtomicReference<Term> term = new AtomicReference<>(NOT_JOINED);

    Membership(Members members, Clock clock, Timing timing, Random random) {
        this.members = members;
        this.clock = clock;
        this.maxStaleness = timing.maxStaleness();
        this.random = random;
    }

    /** The id of the row, or 0, which no row has. */
    long id() {
        return term.get().id();
    }

    /** A strong write from before this time may have returned without waiting for this node. Allocates nothing. */
    long awaitedSince(long now) {
        Term current = term.get();
        return now < current.until() ? current.joinedAt() : now;
    }

    /** Takes what a probe saw of the row, and returns whether the node had to join. */
    boolean keep(Standing standing, long sentAt) {
        long until = sentAt + maxStaleness.plus(Members.GRACE).toNanos();
        Term before = term.get();
        if (before.equals(LEFT)) {
            return false;
        }
        if (standing == Standing.MEMBER || (standing == Standing.SUSPECT && members.answer(before.id()))) {
            term.compareAndSet(before, new Term(before.id(), before.joinedAt(), until));
            return false;
        }
        long id = random.nextLong() | 1;
        members.join(id, maxStaleness);
        if (!term.compareAndSet(before, new Term(id, clock.nanos(), until))) {
            members.leave(id);
        }
        return true;
    }

    /** Stops the node from serving, for good, and only then gives up its row. */
    void leave() {
        long id = term.getAndSet(LEFT).id();
        try {
            if (id != 0) {
                members.leave(id);
            }
        } catch (RuntimeException e) {
            LOG.warn(
                    "This node could not leave, so strong writes wait for it until a roll call removes it: {}",
                    Outage.rootCause(e).toString());
        }
    }
}
