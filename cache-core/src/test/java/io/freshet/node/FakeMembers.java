package io.freshet.node;

import io.freshet.Version;
import io.freshet.log.OutboxRow;
import io.freshet.outbox.Outbox;
import io.freshet.outbox.Roll;
import io.freshet.outbox.Roll.Member;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** The member table of a hand-driven database. It is down whenever {@link #read} throws. */
abstract class FakeMembers implements Outbox {

    private static final Version NOTHING = new Version(0, 0);

    final Map<Long, Member> rows = new ConcurrentHashMap<>();
    final AtomicInteger writes = new AtomicInteger();

    /** The id of the node's latest join. */
    volatile long own;

    /** As after a failover, before a publisher has started a new log. */
    volatile boolean otherIncarnation;

    /** Runs before each change to a row. */
    volatile Runnable beforeWrite = () -> {};

    /** Another node joins. */
    void add(long member, Duration maxStaleness) {
        rows.put(member, new Member(maxStaleness, NOTHING, 0));
    }

    void suspect(long member) {
        rows.computeIfPresent(member, (id, row) -> new Member(row.maxStaleness(), row.acknowledged(), 1));
    }

    @Override
    public Reading probe(long member) {
        Roll roll = readRoll();
        Member row = roll.members().get(member);
        if (row == null) {
            return new Reading(roll.counter(), Standing.MISSING);
        }
        return new Reading(roll.counter(), row.suspicion() == 0 ? Standing.MEMBER : Standing.SUSPECT);
    }

    @Override
    public void join(long member, Duration maxStaleness) {
        write();
        add(member, maxStaleness);
        own = member;
    }

    @Override
    public boolean answer(long member) {
        write();
        return rows.computeIfPresent(member, (id, row) -> new Member(row.maxStaleness(), row.acknowledged(), 0))
                != null;
    }

    @Override
    public void acknowledge(long member, Version complete) {
        write();
        rows.computeIfPresent(member, (id, row) -> new Member(row.maxStaleness(), complete, row.suspicion()));
    }

    @Override
    public void leave(long member) {
        write();
        rows.remove(member);
    }

    @Override
    public Roll raiseBarrier() {
        Roll roll = readRoll();
        if (roll.counter() != null) {
            append(List.of(new OutboxRow(
                    0, BARRIERS, List.of(Long.toString(roll.counter().claimed() + 1)))));
        }
        return roll;
    }

    @Override
    public Roll readRoll() {
        Counter counter = read();
        return new Roll(otherIncarnation ? null : counter, Map.copyOf(rows));
    }

    private void write() {
        var unused = read();
        beforeWrite.run();
        writes.incrementAndGet();
    }
}
