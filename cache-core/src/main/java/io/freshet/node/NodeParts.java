package io.freshet.node;

import io.freshet.runtime.Clock;
import io.freshet.shared.SharedEntries;

/** What all caches of a node have in common. */
record NodeParts(
        NodeSettings settings,
        Clock clock,
        Progress progress,
        Guard guard,
        SharedEntries shared,
        Callers callers,
        LoadCap loadCap,
        Writer writer) {}
