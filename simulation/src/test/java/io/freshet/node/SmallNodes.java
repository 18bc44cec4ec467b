package io.freshet.node;

import com.github.benmanes.caffeine.cache.Caffeine;
import io.freshet.log.Log;
import io.freshet.outbox.Outbox;
import io.freshet.runtime.Clock;
import io.freshet.runtime.Scheduler;
import io.freshet.shared.Hints;
import io.freshet.shared.SharedEntries;
import io.micrometer.core.instrument.MeterRegistry;
import java.lang.reflect.Field;
import java.util.Random;

/** Makes nodes for the simulation, which needs what only this package may ask for. */
public final class SmallNodes {
    private SmallNodes() {}

    /** With few slots, and without the one thing that the garbage collector decides: when a tag's token is forgotten. */
    public static Node start(
            NodeSettings settings,
            Outbox outbox,
            Log log,
            SharedEntries shared,
            Hints hints,
            Transactions transactions,
            Clock clock,
            Scheduler scheduler,
            Random random,
            MeterRegistry registry,
            int slotBits) {
        Node node = new Node(
                settings, outbox, log, shared, hints, transactions, clock, scheduler, random, registry, slotBits);
        try {
            NodeParts parts = (NodeParts) open(Node.class, "parts").get(node);
            open(TagTokens.class, "tokens")
                    .set(parts.tokens(), Caffeine.newBuilder().build());
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("The node has changed", e);
        }
        return node;
    }

    private static Field open(Class<?> type, String name) throws NoSuchFieldException {
        Field field = type.getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }
}
