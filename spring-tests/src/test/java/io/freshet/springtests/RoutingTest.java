package io.freshet.springtests;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.jdbc.DataSourceBuilder;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;

/** One data source leads to a database for each tenant. The outbox is in its default target. */
class RoutingTest extends TwoNodes {
    private static volatile String tenant;

    static class Routing {
        @Bean
        DataSource dataSource(Environment settings) {
            AbstractRoutingDataSource routing = new AbstractRoutingDataSource() {
                @Override
                protected Object determineCurrentLookupKey() {
                    return tenant;
                }
            };
            routing.setDefaultTargetDataSource(source(settings, "spring.datasource.url"));
            routing.setTargetDataSources(Map.of("other", source(settings, "other.url")));
            return routing;
        }

        private static DataSource source(Environment settings, String url) {
            return DataSourceBuilder.create()
                    .url(settings.getProperty(url))
                    .username(settings.getProperty("spring.datasource.username"))
                    .password(settings.getProperty("spring.datasource.password"))
                    .build();
        }
    }

    private final Database other = new Database();

    @Override
    App start(Map<String, Object> settings) {
        settings.put("other.url", other.settings().get("spring.datasource.url"));
        return new App(App.Layer.JDBC, WebApplicationType.NONE, settings, App.Caching.class, Routing.class);
    }

    @AfterEach
    void leaveTenant() {
        tenant = null;
    }

    @Test
    void aTransactionOnTheDefaultTargetCarriesTheEviction() throws Exception {
        Writing.EVICT_IN_TRANSACTION.call(a, id, () -> a.rows.rename(id, "new"));

        assertEvictionCommittedWithTheWrite();
    }

    @ParameterizedTest
    @EnumSource
    void aTransactionOnAnotherTargetIsFollowedByTheEviction(Writing writing) throws Exception {
        tenant = "other";

        writing.call(a, id, () -> commitRename(a));

        catchUp();
        assertThat(List.of(other.committedName(id), a.name(id), b.name(id))).containsOnly("new");
    }
}
