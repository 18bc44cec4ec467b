package io.freshet.demo;

import io.freshet.testing.services.Answer;
import io.freshet.testing.services.NodeService;
import java.util.List;

/** Takes every path of the tour many times, so that the tour measures Freshet and not the loading of classes. */
final class WarmUp {
    private static final String PRODUCT = "24";
    private static final int ROUNDS = 100;

    private WarmUp() {}

    static void run(Shop shop) {
        List<NodeService> nodes = shop.nodes();
        for (int round = 0; round < ROUNDS; round++) {
            String price = (10 + round % 10) + ".00";
            Answer write = nodes.get(round % nodes.size()).patch(Shop.PRODUCTS, PRODUCT, Shop.priceChange(price));
            for (NodeService node : nodes) {
                node.read(Shop.PRODUCTS, PRODUCT, write.orThrow().version()).orThrow();
            }
            Sighting.onEach(nodes, PRODUCT, price, System.nanoTime());
        }
    }
}
