package io.freshet.springtests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.jdbc.DataSourceBuilder;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Primary;
import org.springframework.core.env.Environment;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** The outbox is in the data source that {@code freshet.data-source} names, which is not the primary one. */
class TwoDataSourcesTest extends TwoNodes {

    static class Sources {
        @Bean
        DataSource shop(Environment settings) {
            return source(settings, "spring.datasource.url");
        }

        @Bean
        @Primary
        DataSource archive(Environment settings) {
            return source(settings, "archive.url");
        }

        private static DataSource source(Environment settings, String url) {
            return DataSourceBuilder.create()
                    .url(settings.getProperty(url))
                    .username(settings.getProperty("spring.datasource.username"))
                    .password(settings.getProperty("spring.datasource.password"))
                    .build();
        }

        @Bean
        JdbcTransactionManager shopTransactions(@Qualifier("shop") DataSource source) {
            return new JdbcTransactionManager(source);
        }

        @Bean
        @Primary
        JdbcTransactionManager archiveTransactions(DataSource source) {
            return new JdbcTransactionManager(source);
        }
    }

    private final Database archive = new Database();

    /** {@link Items} and its transactions use the archive. */
    @Override
    App start(Map<String, Object> settings) {
        settings.put("archive.url", archive.settings().get("spring.datasource.url"));
        settings.put("freshet.data-source", "shop");
        return new App(App.Layer.JDBC, WebApplicationType.NONE, settings, App.Caching.class, Sources.class);
    }

    private void assertArchivedEverywhere(String name) {
        assertThat(archive.committedName(id)).isEqualTo(name);
        catchUp();
        assertThat(List.of(a.name(id), b.name(id))).containsOnly(name);
    }

    @Test
    void aTransactionOnTheNamedSourceCarriesTheEviction() throws Exception {
        Rows shop = new JdbcRows(a.bean("shop", DataSource.class));

        a.items.evict(
                id,
                () -> new TransactionTemplate(a.bean("shopTransactions", PlatformTransactionManager.class))
                        .execute(status -> shop.rename(id, "new")));

        assertEvictionCommittedWithTheWrite();
    }

    @ParameterizedTest
    @EnumSource
    void aTransactionOnTheOtherSourceIsFollowedByTheEviction(Writing writing) {
        a.transaction().executeWithoutResult(outer -> {
            try {
                writing.call(a, id, () -> commitRename(a));
            } catch (Exception e) {
                throw new AssertionError(e);
            }
            assertArchivedEverywhere("old");
        });

        assertArchivedEverywhere("new");
    }

    @Test
    void aPutThatRollsBackOnTheOtherSourceIsNotKept() {
        a.transaction().executeWithoutResult(outer -> {
            a.items.save(id, "new");
            outer.setRollbackOnly();
        });

        assertArchivedEverywhere("old");
    }

    @ParameterizedTest
    @EnumSource
    void aCommitOnTheOtherSourceIsEvictedAlthoughTheMethodThrows(Writing writing) {
        assertThatThrownBy(() -> writing.call(a, id, () -> {
                    commitRename(a);
                    throw new IOException();
                }))
                .isInstanceOf(IOException.class);

        assertArchivedEverywhere("new");
    }
}
