package io.freshet.spring;

import static org.springframework.transaction.support.TransactionSynchronizationManager.isActualTransactionActive;

import org.hibernate.Session;
import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.util.ClassUtils;

/** Looks into the JPA sessions that are bound to a thread, where the application has JPA at all. */
final class JpaSessions {
    private static final boolean JPA = isPresent("org.springframework.orm.jpa.EntityManagerHolder")
            && isPresent("jakarta.persistence.EntityManager");
    private static final boolean HIBERNATE = isPresent("org.hibernate.Session");

    /** Looking at more entities than this on every miss would cost more than the cache saves. */
    private static final int MAX_CHECKED_ENTITIES = 5000;

    private JpaSessions() {}

    private static boolean isPresent(String className) {
        return ClassUtils.isPresent(className, JpaSessions.class.getClassLoader());
    }

    /** Whether the resource is a session in which an entity may have been changed and not saved. */
    static boolean mayBeDirty(Object resource) {
        return JPA
                && resource instanceof EntityManagerHolder holder
                && (HIBERNATE ? WithHibernate.mayBeDirty(holder) : !isActualTransactionActive());
    }

    /** Loaded only if Hibernate is there. */
    private static final class WithHibernate {
        static boolean mayBeDirty(EntityManagerHolder holder) {
            try {
                Session session = holder.getEntityManager().unwrap(Session.class);
                return session.getStatistics().getEntityCount() > MAX_CHECKED_ENTITIES || session.isDirty();
            } catch (RuntimeException e) {
                // Another provider's session, or one that could not even be flushed.
                return true;
            }
        }
    }
}
