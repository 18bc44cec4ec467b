package io.freshet.node;

import io.freshet.Version;
import io.freshet.log.OutboxRow;
import io.freshet.log.Round;
import io.freshet.outbox.Members;
import io.freshet.runtime.Outage;
import io.freshet.runtime.Scheduler;
import java.time.Duration;
import java.util.Collection;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Tells the writers behind the log's barriers how far this node has come.
 *
 * <p>The follower calls {@link #applied}, which never blocks. A loop of its own writes the latest version that is due,
 * so a slow database holds up no round. A node that sees no barrier writes only after a gap.
 */
final class Acknowledger implements AutoCloseable {

    private static final Duration RETRY = Duration.ofMillis(250);
    private static final long NONE = Long.MAX_VALUE;

    private record Sent(long member, Version complete) {}

    private final Members members;
    private final Membership membership;
    private final Outage outage = new Outage(LoggerFactory.getLogger(Acknowledger.class), "Acknowledging writes");
    private final Scheduler.Loop loop;

    private volatile @Nullable Version due;
    private @Nullable Sent sent;

    private long logId = LogView.NO_LOG;
    private long leastAsked = NONE;
    private long mostAsked;

    Acknowledger(Members members, Membership membership, Scheduler scheduler) {
        this.members = members;
        this.membership = membership;
        loop = scheduler.repeat("acknowledger", this::step);
    }

    /** Call once the round is applied to the view, which had reached {@code before}. */
    void applied(Round round, LogView view, long before) {
        if (view.logId != logId) {
            logId = view.logId;
            leastAsked = NONE;
            mostAsked = 0;
        }
        // A barrier reads the counter before its own round's snapshot, so it asks for no more than this.
        long most = round.version() + 1;
        if (round.previous() > before || view.lastClear(Members.BARRIERS) > before) {
            ask(most);
        }
        for (OutboxRow row : round.rows()) {
            Collection<String> keys = row.keys();
            if (keys != null && row.cache().equals(Members.BARRIERS)) {
                keys.forEach(key -> ask(number(key, most)));
            }
        }
        long complete = view.complete();
        if (complete >= leastAsked) {
            leastAsked = complete < mostAsked ? complete + 1 : NONE;
            due = new Version(logId, complete);
            loop.wake();
        }
    }

    private void ask(long version) {
        leastAsked = Math.min(leastAsked, version);
        mostAsked = Math.max(mostAsked, version);
    }

    /** Anyone may write to the outbox. */
    private static long number(String key, long most) {
        try {
            return Math.min(Long.parseLong(key), most);
        } catch (NumberFormatException e) {
            return most;
        }
    }

    private Duration step() {
        Version complete = due;
        Sent next = complete == null ? null : new Sent(membership.id(), complete);
        if (next != null && !next.equals(sent)) {
            try {
                members.acknowledge(next.member(), next.complete());
                sent = next;
                outage.succeeded();
            } catch (RuntimeException e) {
                outage.failed(e);
            }
        }
        return RETRY;
    }

    @Override
    public void close() {
        loop.close();
    }
}
