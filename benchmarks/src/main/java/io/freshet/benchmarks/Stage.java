package io.freshet.benchmarks;

import io.freshet.Codec;
import io.freshet.Freshet;
import io.freshet.FreshetCache;
import io.freshet.KeyCodec;
import io.freshet.benchmarks.contenders.Application;
import io.freshet.feed.Capture;
import io.freshet.testing.DatabaseServer;
import io.freshet.testing.JavaProcess;
import io.freshet.testing.Servers;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javax.sql.DataSource;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;

/**
 * A new database and namespace whose tables are captured in one way, with the publisher service and a node in this
 * JVM. Only one runs at a time, so that no method pays for another's connector.
 */
final class Stage implements AutoCloseable {

    final String label;
    final Map<String, String> settings;
    final JavaProcess publisher;
    final Freshet node;

    /** Opens connections that Freshet knows nothing of. */
    final DataSource plain;

    private final Runnable drop;
    private final ConfigurableApplicationContext application;

    Stage(Servers servers, Database database, Capture capture, List<Table> tables, String... publisherOptions) {
        DatabaseServer server = database.server(servers);
        String name = server.createDatabase();
        String method = capture.name().toLowerCase(Locale.ROOT);
        label = database + ", " + method;
        drop = () -> database.drop(servers, name);
        plain = server.dataSource(name);
        settings = servers.springProperties(server, name);
        settings.put("freshet.namespace", database.name().toLowerCase(Locale.ROOT) + '-' + name);
        settings.put("freshet.initialize", "true");
        // Expiry must not pass for an eviction.
        settings.put("freshet.defaults.ttl", "24h");
        for (Table table : tables) {
            table.create(database).forEach(sql -> server.execute(name, sql));
            String cache = "freshet.caches." + table.name();
            settings.put(cache + ".table", table.name());
            settings.put(cache + ".key", "id");
            settings.put(cache + ".capture", method);
        }
        publisher = Benchmarks.startPublisher(settings, publisherOptions);
        Map<String, Object> own = new HashMap<>(settings);
        own.put("freshet.publisher.enabled", false);
        application = Application.start(own);
        node = application.getBean(Freshet.class);
        catchUp();
    }

    FreshetCache<Long, String> cache(Table table) {
        return node.cache(table.name(), KeyCodec.of(Long.class), Codec.text());
    }

    String price(Table table, long id) {
        String sql = "SELECT price FROM " + table.name() + " WHERE id = ?";
        return String.valueOf(application.getBean(JdbcTemplate.class).queryForObject(sql, Integer.class, id));
    }

    /** Waits until the node has applied every write so far. */
    void catchUp() {
        Application.catchUp(node, () -> {
            if (!publisher.isAlive()) {
                throw new IllegalStateException("The publisher has exited:\n" + publisher.output());
            }
        });
    }

    @Override
    public void close() {
        application.close();
        publisher.stop();
        drop.run();
    }
}
