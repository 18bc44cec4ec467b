package io.freshet.service.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.JdbcTemplate;

class AuditTest {

    @Test
    void plainSqlOnAnUncapturedTableIsFoundByDefault() {
        String database = Engine.POSTGRES.server().createDatabase();
        JdbcTemplate sql = new JdbcTemplate(Engine.POSTGRES.server().dataSource(database));
        sql.execute("CREATE TABLE stock (k int PRIMARY KEY, v int); INSERT INTO stock VALUES (7, 0), (8, 0)");
        Map<String, String> settings = Node.settings(Engine.POSTGRES, database);
        settings.remove("freshet.defaults.audit");
        settings.put("freshet.max-staleness", "1s");
        settings.put("freshet.loads.audit-interval", "10ms");
        settings.put("freshet.api-keys.admin", "admin-key");
        settings.put("freshet.caches.stock.table", "stock");

        try (Node node = new Node(settings).awaitFresh()) {
            assertThat(meters(node)).contains("freshet_audit_findings_total{cache=\"stock\"} 0.0");

            await().atMost(Duration.ofSeconds(45))
                    .pollInterval(Duration.ofMillis(10))
                    .until(() -> {
                        node.get("stock/entries/8");
                        int cached =
                                Integer.parseInt(node.get("stock/entries/7").column("v"));
                        boolean found = !node.freshet().findings().isEmpty();
                        // Again if a busy machine has made the node degrade, and reload by itself.
                        if (!found) {
                            sql.update("UPDATE stock SET v = v + 1 WHERE k = 7 AND v = ?", cached);
                        }
                        return found;
                    });

            String row = sql.queryForObject("SELECT v FROM stock WHERE k = 7", String.class);
            await().until(() -> node.get("stock/entries/7").column("v").equals(row));
            assertThat(meters(node)).contains("freshet_audit_findings_total{cache=\"stock\"} 1.0");
            node.as("write-key", "GET", "/actuator/findings", "").expect(403);
            assertThat(node.as("admin-key", "GET", "/actuator/findings", "").body())
                    .matches("\\{\"findings\":\\[\\{\"cache\":\"stock\",\"key\":\"7\",\"age\":\"PT[0-9.]+S\"}]}");
        }
    }

    private static String meters(Node node) {
        return node.as(null, "GET", "/actuator/prometheus", "").body();
    }
}
