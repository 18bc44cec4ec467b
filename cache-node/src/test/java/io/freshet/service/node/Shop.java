package io.freshet.service.node;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.freshet.testing.Postgres;
import io.freshet.testing.Servers;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.core.JdbcTemplate;

/** Two nodes on one database, shared by most tests and stopped with the JVM. Each test keeps to rows of its own. */
final class Shop {

    private static final Postgres POSTGRES = Servers.shared().postgres();
    private static final String DATABASE = POSTGRES.createDatabase();
    private static final AtomicInteger IDS = new AtomicInteger();

    /** Goes past the nodes, and invalidates nothing. */
    static final JdbcTemplate SQL = new JdbcTemplate(POSTGRES.dataSource(DATABASE));

    static final Node A;

    /** Its database sessions differ from A's in every setting that bears on values or on locking. */
    static final Node B;

    static {
        // The form of money is the database's choice, and otherwise follows the machine's locale.
        SQL.execute("ALTER DATABASE " + DATABASE + " SET lc_monetary = 'C'");
        try {
            SQL.execute(new ClassPathResource("schema.sql").getContentAsString(UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Map<String, String> settings = Node.settings(DATABASE);
        settings.put("spring.config.location", "classpath:caches.yaml");
        // Long enough that a busy machine never turns an expected hit into a load.
        settings.put("freshet.max-staleness", "10s");
        A = new Node(settings).awaitFresh();
        settings.put("spring.datasource.hikari.connection-init-sql", """
                SET TimeZone = 'Asia/Kathmandu'; SET DateStyle = 'ISO, DMY'; SET IntervalStyle = sql_standard;
                SET bytea_output = escape; SET extra_float_digits = -3; SET array_nulls = off;
                SET default_transaction_isolation = 'repeatable read'""");
        B = new Node(settings).awaitFresh();
    }

    private Shop() {}

    static int newId() {
        return IDS.incrementAndGet();
    }

    /** Inserts a product named Lamp that no cache has heard of, and returns its id. */
    static int newProduct() {
        int id = newId();
        SQL.update("INSERT INTO product VALUES (?, ?, 'Lamp', 9.50, 3)", id, "sku-" + id);
        return id;
    }

    static String newProductPath() {
        return Node.entry("products", newProduct());
    }
}
