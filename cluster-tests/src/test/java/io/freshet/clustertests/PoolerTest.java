package io.freshet.clustertests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.freshet.testing.Await;
import io.freshet.testing.PgBouncer;
import io.freshet.testing.Postgres;
import io.freshet.testing.Servers;
import io.freshet.testing.services.Deployment;
import io.freshet.testing.services.NodeService;
import io.freshet.testing.services.PublisherService;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every connection but the change log's goes through PgBouncer in transaction mode, from creating the tables on. */
@Tag("long")
class PoolerTest {
    /** More than the driver runs a statement before it would prepare it. */
    private static final int WRITES = 20;

    @ParameterizedTest
    @ValueSource(strings = {"trigger", "log"})
    void everythingWorks(String capture) {
        assumeTrue(Servers.areLocal());
        Servers servers = Servers.shared();
        Postgres postgres = servers.postgres();
        String database = postgres.createDatabase();
        postgres.execute(database, "CREATE TABLE item (id int PRIMARY KEY, price int); INSERT INTO item VALUES (1, 0)");
        try (PgBouncer pooler = PgBouncer.before(postgres)) {
            Deployment deployment = new Deployment(
                    servers,
                    database,
                    Map.of(
                            "spring.datasource.url",
                            pooler.jdbcUrl(database),
                            "freshet.namespace",
                            "pooled-" + capture,
                            "freshet.change-log.url",
                            postgres.jdbcUrl(database),
                            "freshet.initialize",
                            "true",
                            "freshet.publisher.enabled",
                            "false",
                            // No strong write may end by waiting out the bound, nor any copy by outliving it.
                            "freshet.max-staleness",
                            "10m",
                            "freshet.caches.item.table",
                            "item",
                            "freshet.caches.item.capture",
                            capture));
            try (PublisherService publisher = deployment.launchPublisher("publisher", Map.of());
                    NodeService writer = deployment.launchNode("writer", Map.of());
                    NodeService reader = deployment.launchNode("reader", Map.of())) {
                writer.awaitFresh();
                reader.awaitFresh();

                int price = 0;
                for (int i = 0; i < WRITES; i++) {
                    awaitInL1(reader, price);
                    String version =
                            writer.patch("item", "1", json(++price)).orThrow().version();
                    assertThat(reader.read("item", "1", version).member("price"))
                            .isEqualTo("" + price);

                    awaitInL1(reader, price);
                    writer.patchStrongly("item", "1", json(++price)).orThrow();
                    assertThat(reader.read("item", "1").member("price")).isEqualTo("" + price);
                }

                awaitInL1(reader, price);
                postgres.execute(database, "UPDATE item SET price = " + ++price);
                awaitInL1(reader, price);

                assertThat(List.of(publisher, writer, reader))
                        .allSatisfy(service -> assertThat(service.process().output())
                                .doesNotContain("PSQLException", "Freshet's tables failed"));
            }
        }
    }

    private static String json(int price) {
        return "{\"price\":" + price + "}";
    }

    private static void awaitInL1(NodeService node, int price) {
        Await.until(node + " serves " + price + " from L1", () -> {
            var answer = node.read("item", "1").orThrow();
            return answer.source().equals("l1") && answer.member("price").equals("" + price);
        });
    }
}
