package io.freshet.demo;

import io.freshet.testing.services.ApiKeys;

/** Commands to paste into a shell, each complete by itself. */
final class CurlLines {
    private CurlLines() {}

    static String text(Shop shop) {
        ApiKeys keys = shop.deployment().apiKeys();
        String change = "-X PATCH -d '" + Shop.priceChange("39.00") + "' ";
        return String.join(
                "\n",
                "\nTry it in another terminal:\n",
                "# Read a product. Repeat it, and watch Freshet-Source.",
                curl(keys.read(), shop.first().entryUrl(Shop.PRODUCTS, "2")),
                "# Change it on node 2, and read it on node 3.",
                curl(keys.write(), change + shop.second().entryUrl(Shop.PRODUCTS, "2")),
                curl(keys.read(), shop.third().entryUrl(Shop.PRODUCTS, "2")),
                "# A vehicle, by its key of two columns.",
                curl(keys.read(), shop.first().entryUrl(Shop.VEHICLES, "south,2")),
                "# The health of a node, and the meters of the publisher.",
                "curl -w '\\n' " + shop.first().url() + "/actuator/health",
                "curl -s " + shop.publisher().url() + "/actuator/prometheus | grep ^freshet",
                "");
    }

    private static String curl(String apiKey, String request) {
        return "curl -i -w '\\n' -H 'Authorization: Bearer " + apiKey + "' " + request;
    }
}
