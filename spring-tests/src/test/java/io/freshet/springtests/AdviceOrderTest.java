package io.freshet.springtests;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.springframework.boot.WebApplicationType;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.transaction.annotation.EnableTransactionManagement;

/** The order of Spring's cache and transaction advice does not decide whether an eviction commits with its write. */
class AdviceOrderTest extends TwoNodes {

    @EnableCaching(order = 1)
    @EnableTransactionManagement(order = 2, proxyTargetClass = true)
    static class CacheOutside {}

    @EnableCaching(order = 2)
    @EnableTransactionManagement(order = 1, proxyTargetClass = true)
    static class TransactionOutside {}

    /** Both have the default order, and Spring's would go by which came first. */
    @EnableTransactionManagement(proxyTargetClass = true)
    @EnableCaching
    static class TransactionsFirst {}

    private App start(Map<String, Object> settings, Class<?> order) {
        return new App(App.Layer.JDBC, WebApplicationType.NONE, settings, order);
    }

    @Override
    App start(Map<String, Object> settings) {
        return start(settings, CacheOutside.class);
    }

    @Override
    App startA(Map<String, Object> settings) {
        return start(settings, TransactionOutside.class);
    }

    private void assertWritesCommitWithTheirEvictions(App writer) throws Exception {
        for (Writing writing : List.of(Writing.EVICT_IN_TRANSACTION, Writing.PUT_RESULT_IN_TRANSACTION)) {
            database.execute("DELETE FROM announced");
            writing.call(writer, id, () -> writer.rows.rename(id, writing.name()));
            assertEvictionCommittedWithTheWrite();
            assertThat(database.announced()).hasSize(1);
            assertEverywhere(writing.name());
        }
    }

    private int transactionsOfAHit(App on) {
        on.name(neighbour);
        on.bean(Usage.class).reset();
        on.name(neighbour);
        return on.bean(Usage.class).transactions.get();
    }

    @Test
    void cachingOrderedOutside() throws Exception {
        assertWritesCommitWithTheirEvictions(b);
        assertThat(transactionsOfAHit(b)).isZero();
    }

    /** Reads stay where the application put them: further out, they could pass by its security advice. */
    @Test
    void transactionsOrderedOutside() throws Exception {
        assertWritesCommitWithTheirEvictions(a);
        assertThat(transactionsOfAHit(a)).isOne();
    }

    @Test
    void transactionsEnabledFirst() throws Exception {
        try (App writer = start(settingsWithoutPublisher(), TransactionsFirst.class)) {
            writer.catchUp();
            assertWritesCommitWithTheirEvictions(writer);
            assertThat(transactionsOfAHit(writer)).isZero();
        }
    }
}
