package io.freshet.outbox;

import io.freshet.Version;
import io.freshet.outbox.CounterRow.Counter;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The namespace's members and its counter, from one snapshot.
 *
 * @param counter null unless it records this incarnation of the server
 * @param members by id
 */
public record Roll(@Nullable Counter counter, Map<Long, Member> members) {

    /**
     * A node that strong writes wait for.
     *
     * @param acknowledged it has applied every write committed before this version's snapshot
     * @param suspicion the roll call that it has yet to answer, or 0
     */
    public record Member(Duration maxStaleness, Version acknowledged, long suspicion) {}
}
