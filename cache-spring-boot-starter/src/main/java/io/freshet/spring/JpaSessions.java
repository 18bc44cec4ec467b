package io.freshet.spring;

import static org.springframework.transaction.support.TransactionSynchronizationManager.getCurrentTransactionName;
import static org.springframework.transaction.support.TransactionSynchronizationManager.getResourceMap;
import static org.springframework.transaction.support.TransactionSynchronizationManager.isActualTransactionActive;
import static org.springframework.transaction.support.TransactionSynchronizationManager.isCurrentTransactionReadOnly;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.hibernate.Session;
import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.util.ClassUtils;

/**
 * Tells whether a thread's JPA sessions may hand a loader an entity that was changed and not saved. Thread-safe.
 *
 * <p>In a read-only transaction, Hibernate keeps nothing to compare its entities with. It is told to, but only in
 * transactions that are known to load through a cache, so that a large report costs no more memory than it did.
 */
final class JpaSessions {
    private static final boolean JPA = isPresent("org.springframework.orm.jpa.EntityManagerHolder")
            && isPresent("jakarta.persistence.EntityManager");
    private static final boolean HIBERNATE = JPA && isPresent("org.hibernate.Session");

    /** Looking at more entities than this on every miss would cost more than the cache saves. */
    private static final int MAX_CHECKED_ENTITIES = 5000;

    private static final int MAX_TRANSACTION_NAMES = 10_000;

    private final Set<String> loadingTransactions = ConcurrentHashMap.newKeySet();

    private static boolean isPresent(String className) {
        return ClassUtils.isPresent(className, JpaSessions.class.getClassLoader());
    }

    void readOnlyTransactionBegan() {
        if (HIBERNATE && loadingTransactions.contains(transactionName())) {
            bound().forEach(WithHibernate::trackChanges);
        }
    }

    boolean mayBeDirty() {
        return JPA
                && bound().anyMatch(holder ->
                        HIBERNATE ? WithHibernate.mayBeDirty(holder, this::noteLoading) : !isActualTransactionActive());
    }

    private void noteLoading() {
        if (loadingTransactions.size() < MAX_TRANSACTION_NAMES) {
            loadingTransactions.add(transactionName());
        }
    }

    private static String transactionName() {
        return String.valueOf(getCurrentTransactionName());
    }

    private static Stream<EntityManagerHolder> bound() {
        return getResourceMap().values().stream()
                .filter(EntityManagerHolder.class::isInstance)
                .map(EntityManagerHolder.class::cast);
    }

    /** Loaded only if Hibernate is there. */
    private static final class WithHibernate {
        static void trackChanges(EntityManagerHolder holder) {
            if (holder.getEntityManager().getDelegate() instanceof Session session) {
                session.setDefaultReadOnly(false);
            }
        }

        static boolean mayBeDirty(EntityManagerHolder holder, Runnable ifUntracked) {
            try {
                Session session = holder.getEntityManager().unwrap(Session.class);
                int entities = session.getStatistics().getEntityCount();
                if (session.isDefaultReadOnly()) {
                    if (entities > 0 || !isCurrentTransactionReadOnly()) {
                        ifUntracked.run();
                        return true;
                    }
                    session.setDefaultReadOnly(false);
                }
                return entities > MAX_CHECKED_ENTITIES || (entities > 0 && session.isDirty());
            } catch (RuntimeException e) {
                // Another provider's session, or one that could not even be flushed.
                return true;
            }
        }
    }
}
