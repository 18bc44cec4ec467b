package io.freshet;

import java.util.concurrent.CompletableFuture;

/** The invalidations of one transaction. */
public interface Write {

    /**
     * Returns a version to hand to readers on other nodes, so that they see this write at once. It costs
     * one small query. Should that fail, the result is a version that stands for every write so far.
     *
     * @throws IllegalStateException if the transaction is still open or has rolled back
     */
    Version version();

    /**
     * Returns once no read that starts afterwards, on any node, can see what this write replaced. That takes
     * milliseconds, or a node's {@code max-staleness} from the commit if that node is silent.
     *
     * @throws IllegalStateException if the transaction is still open or has rolled back
     * @throws UnconfirmedWriteException if the database cannot say which nodes there are
     */
    void awaitEverywhere();

    /** Like {@link #awaitEverywhere}, but blocks nothing. */
    CompletableFuture<Void> whenEverywhere();
}
