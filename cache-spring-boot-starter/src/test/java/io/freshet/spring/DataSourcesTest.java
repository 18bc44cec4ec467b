package io.freshet.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatRuntimeException;

import io.freshet.MisconfigurationException;
import io.freshet.testing.Postgres;
import io.freshet.testing.Servers;
import java.util.Map;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.jdbc.DataSourceBuilder;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Primary;
import org.springframework.core.env.Environment;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

class DataSourcesTest {

    private final Map<String, Object> settings = Shop.newSettings();

    private static DataSource pool(String url) {
        Postgres postgres = Servers.shared().postgres();
        return DataSourceBuilder.create()
                .url(url)
                .username(postgres.username())
                .password(postgres.password())
                .build();
    }

    private static DataSource unrelatedPool() {
        Postgres postgres = Servers.shared().postgres();
        return pool(postgres.jdbcUrl(postgres.createDatabase()));
    }

    static class Catalogue {
        @Bean
        DataSource catalogue(Environment environment) {
            return pool(environment.getProperty("spring.datasource.url"));
        }
    }

    /** The other has the name that Spring would fall back on. */
    @Import(Catalogue.class)
    static class TwoEquals {
        @Bean
        DataSource dataSource() {
            return unrelatedPool();
        }
    }

    @Import(Catalogue.class)
    static class AnotherIsPrimary {
        @Bean
        @Primary
        DataSource reports() {
            return unrelatedPool();
        }

        @Bean
        JdbcClient jdbcClient(@Qualifier("catalogue") DataSource catalogue) {
            return JdbcClient.create(catalogue);
        }

        @Bean
        PlatformTransactionManager transactionManager(@Qualifier("catalogue") DataSource catalogue) {
            return new JdbcTransactionManager(catalogue);
        }
    }

    @Import(TwoEquals.class)
    static class LazyPrimary {
        @Bean
        @Primary
        DataSource lazy(@Qualifier("catalogue") DataSource catalogue) {
            return new LazyConnectionDataSourceProxy(catalogue);
        }
    }

    @Import(Catalogue.class)
    static class TransactionAwarePrimary {
        @Bean
        @Primary
        DataSource aware(@Qualifier("catalogue") DataSource catalogue) {
            return new TransactionAwareDataSourceProxy(new LazyConnectionDataSourceProxy(catalogue));
        }
    }

    /** The transaction that renamed an item must be the one that wrote its outbox row. */
    private void assertInvalidationsJoinTransactions(Class<?>... configurations) {
        try (Shop shop = new Shop(settings, configurations)) {
            shop.catchUp();
            shop.jdbc.sql("""
                    CREATE TABLE writer ();
                    CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql
                        AS 'BEGIN INSERT INTO writer DEFAULT VALUES; RETURN NULL; END';
                    CREATE TRIGGER note AFTER INSERT ON freshet_log.outbox EXECUTE FUNCTION note()""").update();

            new TransactionTemplate(shop.context.getBean(PlatformTransactionManager.class))
                    .executeWithoutResult(status -> shop.rename(1, "new"));

            assertThat(shop.jdbc
                            .sql("SELECT writer.xmin = item.xmin FROM writer, item WHERE item.id = 1")
                            .query(Boolean.class)
                            .list())
                    .containsExactly(true);
        }
    }

    private void assertRefused(String problem, Class<?>... configurations) {
        assertThatRuntimeException()
                .isThrownBy(() -> new Shop(settings, configurations))
                .havingRootCause()
                .isInstanceOf(MisconfigurationException.class)
                .withMessageMatching(problem);
    }

    @Test
    void theNamedOneWinsOverThePrimary() {
        settings.put("freshet.data-source", "catalogue");

        assertInvalidationsJoinTransactions(AnotherIsPrimary.class);
    }

    @ParameterizedTest
    @ValueSource(classes = {LazyPrimary.class, TransactionAwarePrimary.class})
    void thePrimaryIsUsedThroughItsWrappers(Class<?> configuration) {
        assertInvalidationsJoinTransactions(configuration);
    }

    @Test
    void bootsLazyConnectionFetchWorks() {
        settings.put("spring.datasource.connection-fetch", "lazy");

        assertInvalidationsJoinTransactions();
    }

    @Test
    void amongEqualsStartUpAsks() {
        assertRefused("There are several .*freshet.data-source.*: catalogue, dataSource.", TwoEquals.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"catalog", "freshetTiming"})
    void aWrongNameIsRefused(String name) {
        settings.put("freshet.data-source", name);

        assertRefused("No DataSource bean is called " + name + ".*: catalogue.", Catalogue.class);
    }

    @Test
    void noneAtAllIsRefused() {
        settings.put("spring.autoconfigure.exclude", DataSourceAutoConfiguration.class.getName());

        assertRefused("Freshet needs a DataSource bean.*");
    }
}
