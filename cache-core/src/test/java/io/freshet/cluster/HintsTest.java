package io.freshet.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.publisher.Publisher;
import io.lettuce.core.KillArgs;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Hints through a real Redis. */
class HintsTest extends OnCluster {
    private static double hinted(TestNode node) {
        return node.meters.get("freshet.hints").counter().count();
    }

    private void awaitListeners(int count) {
        String channel = "freshet:" + cluster.namespace.name() + ":hints";
        Cluster.until(() -> cluster.redis(redis -> redis.pubsubNumsub(channel)).get(channel) == count);
    }

    @Test
    void aNodeEvictsWithNoRoundAndListensAgainAfterItsConnectionIsKilled() {
        cluster.hints = true;

        Publisher publisher = cluster.publisher();
        TestNode writer = cluster.node();
        TestNode reader = cluster.node();
        publisher.close();

        for (String name : List.of("new", "newer")) {
            awaitListeners(3);
            reader.read(1);
            double before = hinted(reader);
            cluster.rename(1, name);
            Cluster.until(() -> {
                writer.items.invalidate(1L);
                return hinted(reader) > before;
            });

            assertThat(reader.read(1).value()).isEqualTo(name);
            cluster.redis(redis -> redis.clientKill(KillArgs.Builder.typePubsub()));
        }
    }

    @Test
    void withHintsOffNothingIsSent() {
        cluster.publisher();
        TestNode writer = cluster.node();
        cluster.hints = true;
        TestNode reader = cluster.node();
        awaitListeners(1);

        reader.awaitApplied(writer.rename(1, "new"));

        assertThat(hinted(reader)).isZero();
    }
}
