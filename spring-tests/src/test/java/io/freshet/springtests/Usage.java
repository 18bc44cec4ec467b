package io.freshet.springtests;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.metrics.IMetricsTracker;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;

/** Counts the transactions that the application begins, and the connections that it takes from its own pools. */
class Usage implements BeanPostProcessor, TransactionExecutionListener {
    final AtomicInteger transactions = new AtomicInteger();
    final AtomicInteger connections = new AtomicInteger();

    @Override
    public Object postProcessBeforeInitialization(Object bean, String name) {
        if (bean instanceof HikariDataSource source) {
            source.setMetricsTrackerFactory((pool, statistics) -> new IMetricsTracker() {
                @Override
                public void recordConnectionAcquiredNanos(long nanos) {
                    connections.addAndGet(pool.equals(source.getPoolName()) ? 1 : 0);
                }
            });
        }
        return bean;
    }

    @Override
    public void beforeBegin(TransactionExecution transaction) {
        transactions.incrementAndGet();
    }

    void reset() {
        transactions.set(0);
        connections.set(0);
    }
}
