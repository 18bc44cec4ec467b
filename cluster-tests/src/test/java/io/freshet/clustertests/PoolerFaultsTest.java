package io.freshet.clustertests;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.testing.PgBouncer;
import io.freshet.testing.Server;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.condition.EnabledIf;

/** Every service reaches the database through PgBouncer in transaction mode. */
@Tag("long")
@EnabledIf("io.freshet.clustertests.Database#isPostgres")
class PoolerFaultsTest extends FaultScenario {
    private static final class Pooled extends Topology {
        final PgBouncer pooler = PgBouncer.before(servers.postgres());

        @Override
        Map<String, String> toDatabase(String service) {
            return dataSource(pooler.jdbcUrl(database.name()), database.server.username());
        }

        @Override
        public void close() {
            pooler.close();
            super.close();
        }
    }

    private final PgBouncer pooler = ((Pooled) cluster.topology).pooler;

    PoolerFaultsTest() {
        super(Cluster.on(Pooled.class, Pooled::new));
    }

    @FaultTest("killed-pgbouncer")
    void thePoolerIsKilled() {
        long log = database.claimed().logId();
        traffic.write(second, row);
        faults.strikeDatabase(pooler, Server::kill);
        assertThat(carryOnFor(Cluster.BOUND.multipliedBy(2)).failures())
                .as("failed requests")
                .isPositive();
        endFaults();
        assertThat(database.claimed().logId())
                .as("the log, whose caches stay warm")
                .isEqualTo(log);
    }

    /** The pooler lends a frozen publisher's sessions to the others. */
    @FaultTest("pgbouncer-takeover")
    void aPublisherAndTheBrokerHang() {
        faults.freeze(cluster.activePublisher());
        cluster.awaitApplied(traffic.write(second, row));
        faults.strike(cluster.servers.kafka(), Server::freeze);
        writeUnheardBy(second, cluster.nodes);
    }
}
