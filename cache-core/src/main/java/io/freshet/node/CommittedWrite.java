package io.freshet.node;

import io.freshet.Version;
import io.freshet.Write;
import java.util.concurrent.CompletableFuture;

/** A write that had committed by a time on the node's clock. */
final class CommittedWrite implements Write {

    private final Prober prober;
    private final Barriers barriers;
    private final long committedAt;

    CommittedWrite(Prober prober, Barriers barriers, long committedAt) {
        this.prober = prober;
        this.barriers = barriers;
        this.committedAt = committedAt;
    }

    @Override
    public Version version() {
        return prober.probe();
    }

    @Override
    public void awaitEverywhere() {
        barriers.await(committedAt);
    }

    @Override
    public CompletableFuture<Void> whenEverywhere() {
        return barriers.when(committedAt);
    }
}
