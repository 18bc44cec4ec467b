package io.freshet.testing;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.postgresql.ds.PGSimpleDataSource;

/** A PostgreSQL server with logical replication on, 300 connections and a superuser. Thread-safe. */
public final class Postgres extends ManagedServer {
    private static final String MAINTENANCE_DATABASE = "postgres";

    private final PostgresConfig config;
    private final AtomicInteger databases = new AtomicInteger();

    Postgres(PostgresConfig config, Backend backend) {
        super("PostgreSQL", config.port(), backend.postgres(config));
        this.config = config;
    }

    /** Creates an empty UTF-8 database and returns its name. */
    public String createDatabase() {
        String database = "db" + databases.incrementAndGet();
        execute(MAINTENANCE_DATABASE, "create database " + database);
        return database;
    }

    public String jdbcUrl(String database) {
        return url(port(), database);
    }

    public String jdbcUrl(String database, Link link) {
        return url(portOf(link), database);
    }

    public String username() {
        return PostgresConfig.USERNAME;
    }

    public String password() {
        return config.password();
    }

    /** Opens a new connection on every request. */
    public DataSource dataSource(String database) {
        return unpooled(jdbcUrl(database));
    }

    public DataSource dataSource(String database, Link link) {
        return unpooled(jdbcUrl(database, link));
    }

    /** Runs one statement, or several separated by semicolons, and commits. */
    public void execute(String database, String sql) {
        try (Connection connection = dataSource(database).getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        } catch (SQLException e) {
            throw new IllegalStateException(e.getMessage() + "\nin: " + sql, e);
        }
    }

    @Override
    void probe() throws SQLException {
        unpooled(jdbcUrl(MAINTENANCE_DATABASE) + "?socketTimeout=2")
                .getConnection()
                .close();
    }

    private DataSource unpooled(String url) {
        PGSimpleDataSource dataSource = new PGSimpleDataSource();
        dataSource.setUrl(url);
        dataSource.setUser(username());
        dataSource.setPassword(password());
        return dataSource;
    }

    private static String url(int port, String database) {
        return "jdbc:postgresql://" + Ports.hostAndPort(port) + "/" + database;
    }
}
