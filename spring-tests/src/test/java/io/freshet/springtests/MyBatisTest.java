package io.freshet.springtests;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.cache.CacheManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionTemplate;

class MyBatisTest extends RacesContract {

    @Override
    App start(Map<String, Object> settings) {
        return new App(App.Layer.MYBATIS, WebApplicationType.NONE, settings, App.Caching.class);
    }

    /** A batch runs in MyBatis's own callback before the commit, which comes after Freshet's. */
    @Override
    App startA(Map<String, Object> settings) {
        settings.put("mybatis.executor-type", "batch");
        return start(settings);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aMappersOwnAnnotationsCacheAndEvict(boolean inTransaction) {
        ItemMapper onA = a.bean(ItemMapper.class);
        ItemMapper onB = b.bean(ItemMapper.class);
        onB.cachedName(id);
        assertThat(b.cached("names", id)).contains("old");

        if (inTransaction) {
            a.transaction().executeWithoutResult(status -> onA.renameAndEvict(id, "new"));
            assertEvictionCommittedWithTheWrite();
        } else {
            onA.renameAndEvict(id, "new");
        }

        b.catchUp();
        assertThat(onB.cachedName(id)).isEqualTo("new");
    }

    /** MyBatis knows nothing of savepoints, and keeps the undone row in its local cache. */
    @Test
    void aLoaderDoesNotGetWhatASavepointRollbackUndid() {
        long uncached = id + 2;

        b.transaction().executeWithoutResult(outer -> {
            b.transaction(TransactionDefinition.PROPAGATION_NESTED).executeWithoutResult(savepoint -> {
                b.rows.rename(uncached, "undone");
                b.rows.find(uncached);
                savepoint.setRollbackOnly();
            });
            assertThat(b.items.find(uncached).name()).isEqualTo("old");
        });

        awaitDeferredCopies(b);
        assertThat(b.name(uncached)).isEqualTo("old");
    }

    @Test
    void aLoaderDoesNotGetAnObjectThatWasChangedInTheSession() {
        ItemMapper mapper = b.bean(ItemMapper.class);
        TransactionTemplate readOnly = b.transaction();
        readOnly.setReadOnly(true);

        readOnly.executeWithoutResult(status -> {
            mapper.row(id).put("name", "unsaved");
            b.bean(CacheManager.class).getCache("rows").get(id, () -> mapper.row(id));
        });

        assertThat(b.cached("rows", id)).contains(Map.of("name", "old"));
    }

    @ParameterizedTest
    @ValueSource(ints = {TransactionDefinition.PROPAGATION_REQUIRED, TransactionDefinition.PROPAGATION_SUPPORTS})
    void aLoaderDoesNotGetWhatTheSessionReadEarlier(int propagation) {
        TransactionTemplate session = b.transaction(propagation);
        session.setReadOnly(true);

        session.executeWithoutResult(status -> {
            b.rows.find(id);
            Writing.EVICT.start(a, id, () -> commitRename(a)).join();
            b.catchUp();
            assertThat(b.items.findInSync(id).name()).isEqualTo("new");
        });

        assertEverywhere("new");
    }
}
