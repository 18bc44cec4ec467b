package io.freshet.clustertests;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.testing.Await;
import io.freshet.testing.services.PublisherService;
import io.freshet.testing.services.Service;
import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("long")
class PublisherServiceTest extends Scenario {
    /** The fault suite only records these times, since its workload can starve a standby. */
    @Test
    void aTakeoverTakesLessThanTheBound() {
        assertTakeoverWithinTheBound(faults::freeze);
        recover();
        assertTakeoverWithinTheBound(faults::kill);
    }

    private void assertTakeoverWithinTheBound(Consumer<Service> fault) {
        PublisherService active = cluster.activePublisher();
        assertThat(awaitTakeover(cluster.standbyOf(active), () -> fault.accept(active)))
                .isLessThanOrEqualTo(Cluster.BOUND);
    }

    /** The file is the nodes' own, so it also turns standbys off and names API keys and tables. */
    @Test
    void publishersReadTheNodesFileAndServeHealthAndMetrics() {
        assertThat(cluster.deployment.configuration())
                .content()
                .contains("freshet.publisher.enabled: 'false'", "freshet.api-keys.write");
        PublisherService active = cluster.activePublisher();
        assertThat(active.health().orThrow().member("state")).isEqualTo("active");
        assertThat(cluster.standbyOf(active).health().orThrow().member("state")).isEqualTo("standby");

        double keys = publishedKeys();
        traffic.write(second, row);
        Await.until("a publisher has counted a key", () -> publishedKeys() > keys);
    }

    private double publishedKeys() {
        return cluster.publishers.stream()
                .mapToDouble(publisher -> publisher.meter("freshet_publisher_keys_total"))
                .sum();
    }
}
