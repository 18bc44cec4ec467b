package io.freshet;

/** The invalidations of one transaction. */
public interface Write {

    /**
     * Returns a version to hand to readers on other nodes, so that they see this write at once. It costs
     * one small query. Should that fail, the result is a version that stands for every write so far.
     *
     * @throws IllegalStateException if the transaction is still open or has rolled back
     */
    Version version();
}
