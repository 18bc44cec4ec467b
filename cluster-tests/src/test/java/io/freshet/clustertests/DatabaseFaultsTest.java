package io.freshet.clustertests;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.testing.Await;
import io.freshet.testing.DatabaseServer;
import io.freshet.testing.Link;
import io.freshet.testing.Server;
import io.freshet.testing.services.NodeService;
import io.freshet.testing.services.Service;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;

/** The database fails, for everyone or for one node. */
@Tag("long")
class DatabaseFaultsTest extends FaultScenario {
    /** Past the bound, and long enough for a connection pool to back off from its attempts. */
    private static final Duration OUTAGE = Duration.ofSeconds(6);

    private final DatabaseServer server = database.server;

    /** The write's invalidation is never published: the new log has to make up for it. */
    @FaultTest("restarted-database")
    void theDatabaseRestarts() {
        loseTheServerBeforeAWriteIsPublished(Server::stop);
    }

    @FaultTest("killed-database")
    void theDatabaseIsKilled() {
        loseTheServerBeforeAWriteIsPublished(Server::kill);
    }

    private void loseTheServerBeforeAWriteIsPublished(Consumer<Server> how) {
        long oldLog = database.claimed().logId();
        List<Fault> frozen = cluster.publishers.stream().map(faults::freeze).toList();
        traffic.write(second, row);
        assertThat(database.unpublishedInvalidations(row)).isOne();

        faults.strikeDatabase(server, how);
        assertRequestsFail();
        frozen.forEach(Fault::end);
        endFaults();
        awaitNewLogAndReadPastTheBound(oldLog);
    }

    @FaultTest("frozen-database")
    void theDatabaseHangs() {
        traffic.write(second, row);
        faults.strikeDatabase(server, Server::freeze);
        Await.until(
                "a request has failed", () -> carryOnFor(Duration.ofSeconds(1)).failures() > 0);
        cluster.nodes.forEach(DatabaseFaultsTest::awaitDegraded);
    }

    /** Every node and Redis hold a revision that the restored database has never seen. */
    @FaultTest("restored-database")
    void theDatabaseIsRestoredFromABackup() {
        long oldLog = database.claimed().logId();
        faults.loseDatabase(() -> {
            writeAndReadPastTheBound();
            cluster.nodes.forEach(node -> awaitL1Hit(node, row));
            faultBegins();
        });
        long lost = traffic.lastRevision(row);

        endFaults();
        assertThat(database.revision(row)).isLessThan(lost);
        awaitNewLogAndReadPastTheBound(oldLog);
    }

    private void awaitNewLogAndReadPastTheBound(long oldLog) {
        Await.until("a new log has begun", () -> database.claimed().logId() != oldLog);
        traffic.awaitReadsPastTheBound(row);
    }

    @FaultTest("cut-database-link")
    void aNodeIsCutOffFromTheDatabase() {
        writeWhileTheThirdLacksTheDatabase(Link::cut);
    }

    @FaultTest("silent-database-link")
    void aNodesConnectionsToTheDatabaseGoSilent() {
        writeWhileTheThirdLacksTheDatabase(Link::silence);
    }

    private void writeWhileTheThirdLacksTheDatabase(Consumer<Link> how) {
        faults.breakLink(third, Route.DATABASE, how);
        traffic.write(second, row);
        awaitDegraded(third);
        assertThat(Traffic.attempt(() -> traffic.read(third, row)))
                .as("whether it answers")
                .isFalse();
        List.of(first, second).forEach(node -> traffic.awaitReadsPastTheBound(node, row));
    }

    /** The probes have connections of their own, so the node stays fresh and its hits go on. */
    @FaultTest("exhausted-pool")
    void aNodesPoolIsExhausted() {
        faults.exhaustPool(third);
        assertRequestsFail();
        awaitL1Hit(third, row);
        assertThat(third.meter("hikaricp_connections_pending")).isPositive();
    }

    /** A supervisor restarts a process that exits, but never one that hangs. */
    @FaultTest("start-on-silent-database")
    void servicesThatStartOnASilentDatabaseGiveUp() {
        try (Link link = server.link()) {
            link.silence();
            // Asking for TLS has a time limit of its own in PostgreSQL's driver.
            String url = server.jdbcUrl(database.name(), link) + (Database.isPostgres() ? "?sslmode=disable" : "");
            Map<String, String> settings = Map.of("spring.datasource.url", url);
            try (Service node = cluster.deployment.launchNode("node-4", settings);
                    Service publisher = cluster.deployment.launchPublisher("publisher-3", settings)) {
                for (Service service : List.of(node, publisher)) {
                    traffic.pace.easeOffDuring(
                            () -> assertThat(service.process().awaitExit(Service.START_LIMIT))
                                    .isNotZero());
                    assertThat(service.process().output()).containsIgnoringCase("timed out");
                }
            }
        }
    }

    private static void assertRequestsFail() {
        assertThat(carryOnFor(OUTAGE).failures()).as("failed requests").isPositive();
    }

    private static void awaitDegraded(NodeService node) {
        Await.until(
                node + " is degraded", () -> node.ownHealth().member("state").equals("degraded"));
    }
}
