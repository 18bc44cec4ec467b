package io.freshet.spring;

import org.mybatis.spring.SqlSessionHolder;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.ClassUtils;

/** MyBatis answers a repeated query with the same objects, which the caller may have changed since. */
final class MyBatisSessions {
    private static final boolean PRESENT =
            ClassUtils.isPresent("org.mybatis.spring.SqlSessionHolder", MyBatisSessions.class.getClassLoader());

    private MyBatisSessions() {}

    /** Makes the thread's next queries read the database. */
    static void clearLocalCaches() {
        if (PRESENT) {
            for (Object resource :
                    TransactionSynchronizationManager.getResourceMap().values()) {
                if (resource instanceof SqlSessionHolder holder) {
                    holder.getSqlSession().clearCache();
                }
            }
        }
    }
}
