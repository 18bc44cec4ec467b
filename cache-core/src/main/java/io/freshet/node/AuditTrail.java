package io.freshet.node;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;

/** The reads that the loader of one audit makes in turn. Thread-safe, since those may run on other threads. */
final class AuditTrail {

    private static final int MAX_PARTS = 1000;

    /** Nothing is cached within an audit, so a loader that leans on its cached parts could go on for ever. */
    private static final int MAX_LOADS = 100;

    private final List<Invalidation> parts = new ArrayList<>();
    private int loads;
    private boolean usedCopies;
    private boolean cutShort;

    /** The keys are about to be loaded afresh, in one call. Throws if the audit must end instead. */
    synchronized void loads(String cache, boolean audited, List<String> keys) {
        cutShort |= !audited || loads == MAX_LOADS;
        if (cutShort) {
            throw new CancellationException("An audit may not load from the cache " + cache);
        }
        loads++;
        keys.stream().limit(MAX_PARTS - parts.size()).forEach(key -> parts.add(Invalidation.of(cache, key)));
    }

    synchronized int loads() {
        return loads;
    }

    /** A read had no loader, and so could only take what was cached. */
    synchronized void usesCopies() {
        usedCopies = true;
    }

    synchronized boolean isAllReloaded() {
        return !usedCopies && !cutShort;
    }

    /** The entries that the value is built from. */
    synchronized List<Invalidation> parts() {
        return List.copyOf(parts);
    }
}
