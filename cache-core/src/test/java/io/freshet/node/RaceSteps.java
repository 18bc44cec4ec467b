package io.freshet.node;

import static io.freshet.Source.L1;
import static io.freshet.Source.L2;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import io.freshet.FreshetCache;
import io.freshet.Read;
import io.freshet.log.RoundFormat;

/** What the races have in common. Each is about the key {@code k}, whose value goes from {@code old} to {@code new}. */
final class RaceSteps {

    private RaceSteps() {}

    /** Publishes the outbox now, and returns the step in which the node gets that round. */
    static Runnable roundOnItsWay(Rig rig) {
        byte[] record = RoundFormat.encode(rig.publishUnseen());
        return () -> rig.deliver(record);
    }

    /**
     * Begins a load now, and returns the step in which it brings back what it read. A snapshot's stamp stands for its
     * start, so that no switch is spent on getting there.
     */
    static Runnable slowLoad(Rig rig, FreshetCache<String, String> cache) {
        Transaction snapshot = rig.node.begin(rig.node.stamp(), true, () -> null, null);
        String read = rig.database.get("k");
        return () -> {
            rig.transaction.set(snapshot);
            try {
                cache.reload("k", key -> read);
            } finally {
                rig.transaction.remove();
            }
        };
    }

    static void assertOldIsHidden(Rig rig) {
        assertNotEquals("old", rig.cache.get("k"));
    }

    /** Both levels serve the database's value again, which a leaked hold or flight would prevent. */
    static void assertSettles(Rig rig) {
        String current = rig.database.get("k");
        assertEquals(current, rig.get("k"));
        rig.catchUp();
        assertEquals(0, rig.gauge("writes.pending"));
        assertEquals(current, rig.get("k"));
        assertEquals(new Read<>(current, L1), rig.read("k"));
        rig.cache.reload("k", rig::load);
        assertEquals(new Read<>(current, L2), rig.coldOpening().read("k", rig::load, null));
    }
}
