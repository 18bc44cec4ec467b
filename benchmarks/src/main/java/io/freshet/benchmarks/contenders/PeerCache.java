package io.freshet.benchmarks.contenders;

import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** A peer knows nothing of transactions, so it is told after the commit. */
abstract class PeerCache<K> implements ProductCache<K> {

    abstract void remove(K key);

    @Override
    public final void invalidate(K key) {
        TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
            @Override
            public void afterCommit() {
                remove(key);
            }
        });
    }
}
