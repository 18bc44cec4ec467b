package io.freshet.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PostgresTest extends ServerContract {
    private final Postgres postgres = Servers.shared().postgres();
    private final String database = postgres.createDatabase();

    @BeforeEach
    void createTable() {
        postgres.execute(database, "create table note (text text); insert into note values ('')");
    }

    @Override
    Server server() {
        return postgres;
    }

    @Override
    Session connect() throws SQLException {
        return new Session(postgres.dataSource(database).getConnection());
    }

    @Override
    Session connect(Link link) throws SQLException {
        return new Session(postgres.dataSource(database, link).getConnection());
    }

    @Test
    void hasThePromisedSettings() throws SQLException {
        try (Session session = connect()) {
            assertThat(session.query("show wal_level")).isEqualTo("logical");
            assertThat(session.query("show max_connections")).isEqualTo("300");
            assertThat(session.query("show server_encoding")).isEqualTo("UTF8");
        }
    }

    @Test
    void onlyAKillLosesUnloggedTables() throws SQLException {
        postgres.execute(database, "create unlogged table scratch as select 1");
        postgres.restart();
        try (Session session = connect()) {
            assertThat(session.query("select count(*) from scratch")).isEqualTo("1");
        }
        postgres.kill();
        postgres.start();
        try (Session session = connect()) {
            assertThat(session.query("select count(*) from scratch")).isEqualTo("0");
        }
    }

    @Test
    void startLeavesARunningServerAlone() throws SQLException {
        try (Session session = connect()) {
            postgres.start();
            assertThat(session.read()).isEmpty();
        }
    }

    @Test
    void aNewDatabaseIsEmpty() {
        assertThatThrownBy(() -> postgres.execute(postgres.createDatabase(), "select * from note"))
                .hasMessageContaining("\"note\" does not exist");
    }

    @Test
    void needsThePassword() {
        assertThatThrownBy(() -> DriverManager.getConnection(postgres.jdbcUrl(database), postgres.username(), "wrong"))
                .hasMessageContaining("password authentication failed");
    }

    record Session(Connection connection) implements Client {
        @Override
        public void write(String value) throws SQLException {
            query("update note set text = '" + value + "' returning text");
        }

        @Override
        public String read() throws SQLException {
            return query("select text from note");
        }

        String query(String sql) throws SQLException {
            try (Statement statement = connection.createStatement();
                    ResultSet rows = statement.executeQuery(sql)) {
                rows.next();
                return rows.getString(1);
            }
        }

        @Override
        public void close() throws SQLException {
            connection.close();
        }
    }
}
