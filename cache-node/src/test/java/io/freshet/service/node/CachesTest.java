package io.freshet.service.node;

import static io.freshet.service.node.Shop.A;
import static io.freshet.service.node.Shop.B;
import static io.freshet.service.node.Shop.SQL;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.freshet.Codec;
import io.freshet.FreshetCache;
import io.freshet.KeyCodec;
import io.freshet.Source;
import io.freshet.Version;
import io.freshet.service.node.cache.Caches;
import io.freshet.service.node.cache.DeclaredCache;
import io.freshet.service.node.cache.TableCache;
import io.freshet.service.node.postgres.PostgresDatabase;
import io.freshet.spring.FreshetProperties;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;
import org.springframework.jdbc.datasource.DelegatingDataSource;

/** What HTTP does not show: queries, shapes, and entries shared with applications. */
class CachesTest {

    record Pair(String text, long number) {}

    private final AtomicInteger queries = new AtomicInteger();

    @Test
    void aBatchLoadsItsMissesWithOneQuery() {
        TableCache cache = open(A, "counted", "table", "product").serving("counted");
        int first = Shop.newProduct();
        Set<String> keys = Set.of("" + first, "" + Shop.newProduct(), "-1");
        queries.set(0);

        assertThat(cache.readAll(keys, null)).containsOnlyKeys(keys);
        cache.readAll(keys, null);

        assertThat(queries).hasValue(1);
    }

    @Test
    void nodesThatKnowDifferentColumnsDoNotShareRows() {
        SQL.execute("CREATE TABLE growing (id int PRIMARY KEY); INSERT INTO growing SELECT generate_series(1, 20)");
        TableCache older = open(A, "growing", "table", "growing").serving("growing");
        SQL.execute("ALTER TABLE growing ADD added int");
        TableCache newer = open(B, "growing", "table", "growing").serving("growing");

        for (int id = 1; id <= 20; id++) {
            older.read("" + id, null);
        }

        for (int id = 1; id <= 20; id++) {
            assertThat(new String(newer.read("" + id, null).value().bytes(), UTF_8))
                    .contains("added");
        }
    }

    @Test
    void aNodeThatKnowsNoSpellingsStillUsesRedis() {
        SQL.execute("CREATE TABLE floats (k real PRIMARY KEY); INSERT INTO floats SELECT generate_series(1, 1000)");
        TableCache warm = open(A, "floats", "table", "floats").serving("floats");
        TableCache cold = open(B, "floats", "table", "floats").serving("floats");
        AtomicInteger keys = new AtomicInteger();

        // A fill may still be on its way to Redis, so each attempt takes a new row.
        await().untilAsserted(() -> {
            String key = "" + keys.incrementAndGet();
            warm.read(key, null);
            queries.set(0);
            assertThat(cold.read(key, null).value()).isNotNull();
            assertThat(queries).hasValue(0);
        });
    }

    @Test
    void anApplicationInvalidatesARow() {
        TableCache rows = open(A, "both", "table", "product").serving("both");
        FreshetCache<Integer, String> application = B.freshet().cache("both", KeyCodec.of(Integer.class), Codec.text());
        int id = Shop.newProduct();
        String key = rows.keyOf("0" + id);
        await().until(() -> rows.read(key, null).source() == Source.L1);
        SQL.update("DELETE FROM product WHERE id = ?", id);

        application.invalidate(id);

        await().until(() -> rows.read(key, null).value() == null);
    }

    @Test
    void aCacheWithoutATableInvalidatesAnApplicationsEntry() {
        DeclaredCache declared = open(A, "theirs", "ttl", "1h").named("theirs");
        FreshetCache<Pair, String> application = B.freshet().cache("theirs", KeyCodec.of(Pair.class), Codec.text());
        Pair key = new Pair("a,b", 7);
        application.get(key, unused -> "old");

        Version version = declared.invalidate(List.of(declared.keyOf(List.of("a,b", "7"))))
                .version();

        assertThat(application.read(key, unused -> "new", version).value()).isEqualTo("new");
        await().until(() -> application.get(key, unused -> "new").equals("new"));
    }

    private Caches open(Node node, String cache, String setting, String value) {
        FreshetProperties properties = new Binder(
                        new MapConfigurationPropertySource(Map.of("freshet.caches." + cache + "." + setting, value)))
                .bindOrCreate("freshet", FreshetProperties.class);
        return new Caches(
                node.freshet(), properties, new PostgresDatabase(new DelegatingDataSource(SQL.getDataSource()) {
                    @Override
                    public Connection getConnection() throws SQLException {
                        queries.incrementAndGet();
                        return super.getConnection();
                    }
                }));
    }
}
