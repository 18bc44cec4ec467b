package io.freshet.spring;

import static io.freshet.Source.DATABASE;
import static io.freshet.Source.L1;
import static io.freshet.spring.Shop.elsewhere;
import static io.freshet.spring.Shop.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.springframework.transaction.TransactionDefinition.ISOLATION_REPEATABLE_READ;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_NESTED;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_NOT_SUPPORTED;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_REQUIRED;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_REQUIRES_NEW;

import io.freshet.FreshetException;
import io.freshet.Read;
import io.freshet.Write;
import java.sql.Connection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/** Writes on A in Spring's transactions, watched from B, which holds each test's rows in its L1. */
class TransactionsTest {

    private static final AtomicLong IDS = new AtomicLong();
    private static Shop a;
    private static Shop b;

    private final long id = IDS.addAndGet(10);
    private final String old = "old " + id;
    private final String changed = "new " + id;

    @BeforeAll
    static void start() {
        Map<String, Object> settings = Shop.newSettings();
        settings.put("spring.datasource.hikari.maximum-pool-size", 3);
        a = new Shop(settings);
        settings.put("freshet.publisher.enabled", false);
        b = new Shop(settings);
        // Keeps what the publisher deletes, and which transaction and statement wrote it.
        a.jdbc.sql("""
                CREATE TABLE announced (statement_no bigint, xid xid8, keys text);
                CREATE SEQUENCE statement_no;
                CREATE FUNCTION announce() RETURNS trigger LANGUAGE plpgsql AS $$
                DECLARE n bigint := nextval('statement_no');
                BEGIN INSERT INTO announced SELECT n, xid, keys FROM added; RETURN NULL; END $$;
                CREATE TRIGGER announce AFTER INSERT ON freshet_log.outbox REFERENCING NEW TABLE AS added
                    FOR EACH STATEMENT EXECUTE FUNCTION announce()""").update();
    }

    @AfterAll
    static void stop() {
        b.close();
        a.close();
    }

    @BeforeEach
    void warm() {
        b.catchUp();
        b.read(id);
        a.jdbc.sql("DELETE FROM announced").update();
    }

    private static DataSource dataSource() {
        return a.context.getBean(DataSource.class);
    }

    /** A manager that is a bean, or one that the starter has never seen. */
    private static TransactionTemplate transaction(boolean known, int propagation) {
        TransactionTemplate template = new TransactionTemplate(
                known ? a.context.getBean(PlatformTransactionManager.class) : new JdbcTransactionManager(dataSource()));
        template.setPropagationBehavior(propagation);
        return template;
    }

    private static TransactionTemplate transaction(boolean known) {
        return transaction(known, PROPAGATION_REQUIRED);
    }

    private static List<String> announced() {
        return elsewhere(() -> a.jdbc.sql("SELECT keys FROM announced WHERE keys <> '-1' ORDER BY statement_no")
                .query(String.class)
                .list());
    }

    private void assertChangedEverywhere() {
        assertThat(a.read(id).value()).isEqualTo(changed);
        b.catchUp();
        assertThat(b.read(id).value()).isEqualTo(changed);
    }

    private void assertUnchangedEverywhere() {
        assertThat(announced()).isEmpty();
        b.catchUp();
        assertThat(b.read(id)).isEqualTo(new Read<>(old, L1));
        assertThat(a.read(id).value()).isEqualTo(old);
    }

    /** On another thread, or B would take this one's transaction for its own and store nothing. */
    private void reloadOldValueOnB() {
        b.catchUp();
        assertThat(elsewhere(() -> b.read(id))).isEqualTo(new Read<>(old, DATABASE));
    }

    private void updateThrough(DataSource other) {
        JdbcClient.create(other)
                .sql("UPDATE item SET name = ? WHERE id = ?")
                .params(changed, id)
                .update();
    }

    private static void on(TransactionSynchronization callbacks) {
        TransactionSynchronizationManager.registerSynchronization(callbacks);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theWriterSeesItsChangeAndOthersOnlyAfterTheCommit(boolean known) {
        a.read(id);

        Write write = transaction(known).execute(status -> {
            Write made = a.rename(id, changed);
            assertThat(a.read(id).value()).isEqualTo(changed);
            assertThat(elsewhere(() -> a.read(id).value())).isEqualTo(old);
            assertThat(announced()).isEmpty();
            return made;
        });

        assertThat(b.items.read(id, b::load, write.version()).value()).isEqualTo(changed);
        assertChangedEverywhere();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theInvalidationIsPartOfTheWritesOwnTransaction(boolean known) {
        String xid = transaction(known).execute(status -> {
            a.rename(id, changed);
            return a.jdbc.sql("SELECT pg_current_xact_id()::text")
                    .query(String.class)
                    .single();
        });

        assertThat(a.jdbc.sql("SELECT xid::text FROM announced")
                        .query(String.class)
                        .list())
                .contains(xid)
                .hasSize(known ? 1 : 2);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRollbackAnnouncesAndSharesNothing(boolean known) {
        transaction(known).executeWithoutResult(status -> {
            a.rename(id, changed);
            a.read(id);
            status.setRollbackOnly();
        });

        assertUnchangedEverywhere();
    }

    @Test
    void aCommitThatFailsAnnouncesNothing() {
        assertThatThrownBy(() -> transaction(true).executeWithoutResult(status -> a.rename(id, "old 999")))
                .isInstanceOf(DuplicateKeyException.class);

        assertUnchangedEverywhere();
    }

    @Test
    void aWriteWhoseInvalidationFailsRollsBack() {
        a.jdbc.sql("ALTER TABLE freshet_log.outbox ADD CHECK (keys <> '" + id + "')")
                .update();

        assertThatThrownBy(() -> transaction(true).executeWithoutResult(status -> a.rename(id, changed)))
                .isInstanceOf(FreshetException.class);

        assertUnchangedEverywhere();
    }

    @Test
    void aTransactionsInvalidationsAreOneStatement() {
        transaction(true).executeWithoutResult(status -> {
            a.rename(id, changed);
            transaction(true).executeWithoutResult(joined -> a.items.invalidate(id + 1));
        });

        assertThat(announced()).containsExactly(id + "\n" + (id + 1));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anInnerTransactionOfItsOwnCommitsWithoutTheOuter(boolean known) {
        transaction(true).executeWithoutResult(status -> {
            a.rename(id + 1, "rolled back");
            transaction(known, PROPAGATION_REQUIRES_NEW).executeWithoutResult(inner -> a.rename(id, changed));
            assertThat(a.read(id + 1).value()).isEqualTo("rolled back");
            status.setRollbackOnly();
        });

        assertThat(announced()).containsOnly("" + id);
        assertChangedEverywhere();
    }

    @Test
    void aSuspendedTransactionIsNotJoined() {
        transaction(true).executeWithoutResult(status -> {
            transaction(true, PROPAGATION_NOT_SUPPORTED).executeWithoutResult(none -> a.rename(id, changed));
            status.setRollbackOnly();
        });

        assertChangedEverywhere();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aSavepointRollbackSharesNothingAndLosesNoEarlierWrite(boolean known) {
        transaction(known).executeWithoutResult(status -> {
            a.update(id, changed);
            transaction(known, PROPAGATION_NESTED).executeWithoutResult(nested -> {
                a.items.invalidate(id);
                a.update(id + 1, "rolled back");
                a.read(id + 1);
                nested.setRollbackOnly();
            });
        });

        assertChangedEverywhere();
        awaitDeferredCopies();
        assertThat(a.read(id + 1).value()).isEqualTo("old " + (id + 1));
    }

    /** They are stored in the order of their commits, so a later one that has arrived vouches for the earlier. */
    private void awaitDeferredCopies() {
        until(() -> transaction(true).execute(status -> a.read(id + 9).source()) == L1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void whatAnOldSnapshotReadsIsNotStored(boolean readOnly) {
        TransactionTemplate repeatable = transaction(true);
        repeatable.setIsolationLevel(ISOLATION_REPEATABLE_READ);
        repeatable.setReadOnly(readOnly);

        repeatable.executeWithoutResult(status -> {
            a.load(id);
            elsewhere(() -> b.rename(id, changed));
            a.catchUp();
            assertThat(a.read(id).value()).isEqualTo(old);
        });

        awaitDeferredCopies();
        assertChangedEverywhere();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aCallbackBeforeTheCommitStillJoins(boolean known) {
        transaction(known)
                .executeWithoutResult(status -> on(new TransactionSynchronization() {
                    @Override
                    public void beforeCompletion() {
                        a.rename(id, changed);
                    }
                }));

        assertThat(announced()).hasSize(known ? 1 : 2);
        assertChangedEverywhere();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aCallbackAfterTheCommitCommitsByItself(boolean known) {
        transaction(known).executeWithoutResult(status -> {
            a.update(id, changed);
            on(new TransactionSynchronization() {
                @Override
                public void afterCommit() {
                    a.items.invalidate(id);
                    // As a pool does with a connection that comes back in a transaction.
                    a.jdbc.sql("ROLLBACK").update();
                }
            });
        });

        assertChangedEverywhere();
    }

    @Test
    void aReadOnlyTransactionMayInvalidate() {
        a.update(id, changed);
        TransactionTemplate readOnly = transaction(true);
        readOnly.setReadOnly(true);

        readOnly.executeWithoutResult(status -> a.items.invalidate(id));

        assertChangedEverywhere();
    }

    @Test
    void aTransactionOnAnotherDataSourceIsFollowedByItsInvalidation() {
        DataSource other = new DelegatingDataSource(dataSource());

        new TransactionTemplate(new JdbcTransactionManager(other)).executeWithoutResult(status -> {
            updateThrough(other);
            a.load(id);
            a.items.invalidate(id);
            reloadOldValueOnB();
        });

        assertChangedEverywhere();
    }

    @Test
    void aTransactionOnAnotherDataSourceDoesNotSwallowTheInvalidationOfACommittedWrite() {
        DataSource other = new DelegatingDataSource(dataSource());

        new TransactionTemplate(new JdbcTransactionManager(other)).executeWithoutResult(status -> {
            a.items.invalidate(id);
            reloadOldValueOnB();
            a.rename(id, changed);
            elsewhere(() -> {
                assertChangedEverywhere();
                return null;
            });
            status.setRollbackOnly();
        });
    }

    @Test
    void aTransactionOnAnotherDataSourceInsideOneThatRollsBackKeepsItsInvalidation() {
        DataSource other = new DelegatingDataSource(dataSource());

        transaction(true).executeWithoutResult(status -> {
            new TransactionTemplate(new JdbcTransactionManager(other)).executeWithoutResult(inner -> {
                updateThrough(other);
                a.items.invalidate(id);
                reloadOldValueOnB();
            });
            status.setRollbackOnly();
        });

        assertChangedEverywhere();
    }

    @Test
    void aTransactionOnAnotherDataSourceAlsoInvalidatesForTheOneAroundIt() {
        DataSource other = new DelegatingDataSource(dataSource());

        transaction(true).executeWithoutResult(status -> {
            new TransactionTemplate(new JdbcTransactionManager(other))
                    .executeWithoutResult(inner -> a.rename(id, changed));
            reloadOldValueOnB();
        });

        assertChangedEverywhere();
    }

    @Test
    void aListenerThatJoinsTheFinishedTransactionLosesNoInvalidation() {
        transaction(true).executeWithoutResult(status -> {
            a.update(id, changed);
            on(new TransactionSynchronization() {
                @Override
                public void afterCompletion(int outcome) {
                    transaction(true).executeWithoutResult(joined -> a.items.invalidate(id));
                    a.jdbc.sql("ROLLBACK").update();
                }
            });
        });

        assertChangedEverywhere();
    }

    @Test
    void aWriteMadeAfterTheCommitIsInvalidatedWhenItCommitsToo() {
        transaction(true)
                .executeWithoutResult(status -> on(new TransactionSynchronization() {
                    @Override
                    public void afterCompletion(int outcome) {
                        a.rename(id, changed);
                        reloadOldValueOnB();
                    }
                }));

        b.catchUp();
        assertThat(b.read(id).value()).isEqualTo(changed);
    }

    @Test
    void whatATransactionReadIsNotStoredIfItsCommitIsSilentlyARollback() {
        transaction(true).executeWithoutResult(status -> {
            a.update(id + 1, "never committed");
            a.read(id + 1);
            assertThatThrownBy(() -> a.jdbc.sql("SELECT 1 / 0").query().singleValue())
                    .hasMessageContaining("zero");
        });

        awaitDeferredCopies();
        assertThat(a.read(id + 1).value()).isEqualTo("old " + (id + 1));
    }

    @Test
    void aTransactionOnAnotherResourceInsideTheWritesOwnDoesNotHideIt() {
        JdbcTransactionManager unsynchronized = new JdbcTransactionManager(new DelegatingDataSource(dataSource()));
        unsynchronized.setTransactionSynchronization(JdbcTransactionManager.SYNCHRONIZATION_NEVER);

        transaction(true).executeWithoutResult(status -> {
            new TransactionTemplate(unsynchronized).executeWithoutResult(inner -> a.rename(id, changed));
            assertThat(announced()).isEmpty();
        });

        assertChangedEverywhere();
    }

    @Test
    void loadsInASessionThatPredatesThemAreNotStored() {
        Object session = new Object();
        TransactionSynchronizationManager.bindResource(session, "an open-in-view session");
        try {
            a.items.get(id + 1, key -> "from the session");
            transaction(true).execute(status -> a.items.get(id + 2, key -> "from the session"));
        } finally {
            TransactionSynchronizationManager.unbindResource(session);
        }

        awaitDeferredCopies();
        assertThat(a.items.get(id + 1)).isNull();
        assertThat(a.items.get(id + 2)).isNull();
    }

    @Test
    void anExhaustedPoolStarvesNeitherTheProbeNorTheRounds() throws Exception {
        a.read(id);
        List<Connection> all = new ArrayList<>();
        try {
            while (all.size() < 3) {
                all.add(dataSource().getConnection());
            }
            long exhaustedAt = System.nanoTime();

            until(() -> a.freshet
                            .freshness()
                            .lag()
                            .compareTo(Duration.ofNanos(System.nanoTime() - exhaustedAt)
                                    .minusSeconds(1))
                    < 0);

            assertThat(a.read(id).source()).isEqualTo(L1);
        } finally {
            for (Connection connection : all) {
                connection.close();
            }
        }
    }
}
