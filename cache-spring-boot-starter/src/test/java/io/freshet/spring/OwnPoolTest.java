package io.freshet.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import io.freshet.testing.Link;
import io.freshet.testing.Postgres;
import io.freshet.testing.Servers;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class OwnPoolTest {

    @Test
    @Tag("long")
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aLoginThatGetsNoAnswerEnds() {
        Postgres postgres = Servers.shared().postgres();
        try (Link link = postgres.link();
                HikariDataSource application = new HikariDataSource()) {
            link.silence();
            // Asking for TLS has a time limit of its own.
            application.setJdbcUrl(postgres.jdbcUrl("postgres", link) + "?sslmode=disable");

            try (OwnPool pool = new OwnPool(application)) {
                assertThatThrownBy(pool::url).hasStackTraceContaining("timed out");
            }
            assertThat(application.getDataSourceProperties()).isEmpty();
        }
    }
}
