package io.freshet.spring;

import com.zaxxer.hikari.HikariConfigMXBean;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.util.DriverDataSource;
import io.freshet.FreshetException;
import io.freshet.MisconfigurationException;
import io.freshet.setup.Connections;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Properties;
import javax.sql.DataSource;
import org.springframework.boot.jdbc.DataSourceBuilder;
import org.springframework.boot.jdbc.DataSourceUnwrapper;

/**
 * A small pool beside the application's, to the same database, so that a busy application cannot starve the probe. It
 * is not a {@code DataSource} bean, since a second one would switch off Boot's own configuration.
 */
public final class OwnPool implements AutoCloseable {

    private static final Duration CONNECTION_WAIT = Duration.ofSeconds(5);
    private static final Duration VALIDATION_WAIT = Duration.ofSeconds(1);
    private static final Duration LOGIN_WAIT = Duration.ofSeconds(15);

    private final DataSource application;
    private final HikariDataSource pool;

    OwnPool(DataSource application) {
        this.application = application;
        pool = copyOf(application);
        pool.setPoolName("freshet");
        pool.setMaximumPoolSize(Connections.POOL_SIZE);
        pool.setMinimumIdle(2);
        pool.setConnectionTimeout(CONNECTION_WAIT.toMillis());
        pool.setValidationTimeout(VALIDATION_WAIT.toMillis());
        pool.setInitializationFailTimeout(1);
        pool.setLeakDetectionThreshold(0);
        pool.setAutoCommit(true);
        pool.setReadOnly(false);
        pool.setTransactionIsolation("TRANSACTION_READ_COMMITTED");
        limitLogins(pool);
    }

    /**
     * PostgreSQL's driver waits for ever for a server that takes the connection and then says nothing. That would hang
     * start-up, and later the one thread that refills the pool.
     */
    private static void limitLogins(HikariDataSource pool) {
        String url = pool.getJdbcUrl();
        if (url != null && url.startsWith("jdbc:postgresql:") && pool.getDataSource() == null) {
            // The pool's own Properties object is the application's too. A value in the URL overrides this one.
            Properties options = new Properties();
            options.putAll(pool.getDataSourceProperties());
            options.putIfAbsent("loginTimeout", Long.toString(LOGIN_WAIT.toSeconds()));
            pool.setDataSource(new DriverDataSource(
                    url, pool.getDriverClassName(), options, pool.getUsername(), pool.getPassword()));
        }
    }

    private static HikariDataSource copyOf(DataSource application) {
        HikariDataSource original =
                DataSourceUnwrapper.unwrap(application, HikariConfigMXBean.class, HikariDataSource.class);
        if (original != null) {
            HikariDataSource copy = new HikariDataSource();
            original.copyStateTo(copy);
            if (original.getCredentialsProvider() == null) {
                // Passwords may be rotated on the running pool.
                copy.setCredentialsProvider(original::getCredentials);
            }
            return copy;
        }
        try {
            return DataSourceBuilder.derivedFrom(application)
                    .type(HikariDataSource.class)
                    .build();
        } catch (RuntimeException e) {
            throw new MisconfigurationException(
                    "Freshet needs connections of its own, and cannot copy the settings of a "
                            + application.getClass().getName() + ".",
                    "Use a data source that Spring Boot's DataSourceBuilder supports, such as HikariCP.",
                    e);
        }
    }

    /** The data source that this pool copies, as the application's transactions know it. */
    DataSource application() {
        return application;
    }

    public DataSource dataSource() {
        return pool;
    }

    /** As the driver reports it. */
    String url() {
        try (Connection connection = pool.getConnection()) {
            return connection.getMetaData().getURL();
        } catch (SQLException e) {
            throw new FreshetException("Could not reach the database", e);
        }
    }

    @Override
    public void close() {
        pool.close();
    }
}
