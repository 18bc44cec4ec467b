package io.freshet.clustertests;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.testing.Await;
import io.freshet.testing.Link;
import io.freshet.testing.services.NodeService;
import io.freshet.testing.services.PublisherService;
import io.freshet.testing.services.Service;
import java.util.Map;
import org.junit.jupiter.api.Tag;

/** Publishers fail, and take over from each other. */
@Tag("long")
class PublisherFaultsTest extends FaultScenario {
    @FaultTest("killed-publishers")
    void allPublishersAreKilled() {
        assertRiddenOut(() -> cluster.publishers.forEach(faults::kill));
        assertThat(database.unpublishedInvalidations(row)).isOne();
    }

    @FaultTest("killed-active-publisher")
    void theStandbyTakesOverFromAKilledPublisher() {
        PublisherService active = cluster.activePublisher();
        assertTakeover(cluster.standbyOf(active), () -> faults.kill(active));
    }

    @FaultTest("frozen-publisher")
    void theStandbyTakesOverFromAFrozenPublisherWhichThenStandsBy() {
        PublisherService active = cluster.activePublisher();
        assertTakeover(cluster.standbyOf(active), active.process()::freeze);

        active.process().thaw();
        Await.until(active + " stands by", () -> !active.isActive());
        writeAndReadPastTheBound();
    }

    @FaultTest("silent-publisher")
    void theStandbyTakesOverFromAPublisherWhoseRoundArrivesLate() {
        PublisherService active = cluster.activePublisher();
        assertTakeover(cluster.standbyOf(active), () -> faults.breakLink(active, Route.KAFKA, Link::silence));

        faults.endAll();
        writeAndReadPastTheBound();
    }

    @FaultTest("killed-last-publisher")
    void aStandbyInsideANodeTakesOverWhenNoPublisherIsLeft() {
        try (NodeService node = cluster.deployment.launchNode("node-4", Map.of("freshet.publisher.enabled", "true"))) {
            traffic.pace.easeOffDuring(node::awaitFresh);
            faultBegins();
            PublisherService active = cluster.activePublisher();
            faults.kill(cluster.standbyOf(active));
            assertTakeover(node, () -> faults.kill(active));
        }
    }

    private void assertTakeover(Service standby, Runnable fault) {
        note("the takeover took " + awaitTakeover(standby, fault).toMillis() + " ms");
    }
}
