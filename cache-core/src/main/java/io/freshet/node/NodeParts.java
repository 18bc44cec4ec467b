package io.freshet.node;

import io.freshet.runtime.Clock;
import io.freshet.runtime.Scheduler;
import io.freshet.shared.SharedEntries;

/** What all caches of a node have in common. */
record NodeParts(
        NodeSettings settings,
        Clock clock,
        Scheduler scheduler,
        Progress progress,
        Guard guard,
        PendingWrites pending,
        Puts puts,
        TagTokens tokens,
        KeyFilters filters,
        SharedEntries shared,
        Transactions transactions,
        Callers callers,
        MinVersions minVersions,
        LoadCap loadCap,
        StrongCaches strongCaches,
        Writer writer) {}
