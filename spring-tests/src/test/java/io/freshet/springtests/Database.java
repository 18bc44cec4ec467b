package io.freshet.springtests;

import static io.freshet.springtests.Threads.elsewhere;

import io.freshet.testing.Postgres;
import io.freshet.testing.Servers;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import javax.sql.DataSource;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.core.simple.JdbcClient;

/** A new database and namespace, seen from outside the applications. */
final class Database {
    /** A row that reached the outbox. Its keys are null for a clear. */
    record Announced(long statementNo, String xid, String cache, String keys, boolean provisional) {}

    /** Rows from here on are never handed to a test. */
    static final long SPARE_IDS = 5000;

    private static final AtomicLong IDS = new AtomicLong();

    private final Postgres postgres = Servers.shared().postgres();
    private final String name = postgres.createDatabase();
    private final String namespace = "t" + UUID.randomUUID();
    private final JdbcClient jdbc = JdbcClient.create(dataSource());

    Database() {
        run("tables.sql");
    }

    /** The first of ten rows that no other test uses. All are named "old". */
    static long newId() {
        return IDS.addAndGet(10);
    }

    DataSource dataSource() {
        return postgres.dataSource(name);
    }

    /** The bound is long so that a busy machine does not degrade a node, and turn the hits that tests count to loads. */
    Map<String, Object> settings() {
        Map<String, Object> settings = new HashMap<>(Servers.shared().springProperties(name));
        settings.put("spring.main.banner-mode", "off");
        settings.put("spring.datasource.hikari.minimum-idle", 1);
        settings.put("server.address", "127.0.0.1");
        settings.put("server.port", 0);
        settings.put("server.shutdown", "immediate");
        settings.put("freshet.namespace", namespace);
        settings.put("freshet.initialize", true);
        settings.put("freshet.max-staleness", "12s");
        return settings;
    }

    void execute(String sql) {
        postgres.execute(name, sql);
    }

    /** Call once a node has made the outbox. */
    void recordAnnouncements() {
        run("announced.sql");
    }

    private void run(String script) {
        try {
            execute(new ClassPathResource(script).getContentAsString(StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    List<Announced> announced() {
        return elsewhere(() -> jdbc.sql("SELECT * FROM announced ORDER BY statement_no")
                .query(Announced.class)
                .list());
    }

    /** What the transaction that last changed the row wrote to the outbox. */
    List<Announced> announcedWith(long id) {
        String xid = column("xmin::text", id);
        return announced().stream().filter(row -> row.xid().equals(xid)).toList();
    }

    String committedName(long id) {
        return column("name", id);
    }

    private String column(String expression, long id) {
        return elsewhere(() -> jdbc.sql("SELECT " + expression + " FROM item WHERE id = ?")
                .param(id)
                .query(String.class)
                .single());
    }
}
