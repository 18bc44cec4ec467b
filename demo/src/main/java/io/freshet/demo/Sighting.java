package io.freshet.demo;

import io.freshet.testing.services.Answer;
import io.freshet.testing.services.NodeService;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * A node's first answer with a new price.
 *
 * @param after from the write's acknowledgement until this answer had arrived
 * @param oldAnswers how often the node answered with another price before
 */
record Sighting(NodeService node, Answer answer, Duration after, int oldAnswers) {
    /** Asks all the nodes side by side, without a pause. Throws if one is stale past the bound. */
    static List<Sighting> onEach(List<NodeService> nodes, String product, String price, long acknowledged) {
        List<CompletableFuture<Sighting>> sightings = nodes.stream()
                .map(node -> CompletableFuture.supplyAsync(
                        () -> on(node, product, price, acknowledged), task -> new Thread(task).start()))
                .toList();
        return sightings.stream().map(CompletableFuture::join).toList();
    }

    private static Sighting on(NodeService node, String product, String price, long acknowledged) {
        for (int oldAnswers = 0; ; oldAnswers++) {
            boolean pastTheBound = System.nanoTime() - acknowledged > Shop.MAX_STALENESS.toNanos();
            Answer answer = node.read(Shop.PRODUCTS, product).orThrow();
            if (answer.member("price").equals(price)) {
                return new Sighting(node, answer, Duration.ofNanos(System.nanoTime() - acknowledged), oldAnswers);
            }
            if (pastTheBound) {
                throw new IllegalStateException(node + " is stale past the bound: " + answer);
            }
        }
    }
}
