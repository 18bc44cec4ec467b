package io.freshet.demo;

import io.freshet.testing.Await;
import io.freshet.testing.services.Answer;
import io.freshet.testing.services.NodeService;
import java.io.PrintStream;
import java.util.List;
import java.util.Locale;

/** Follows one product through the cluster. It prints only what it observed, and throws if that is not what it told. */
final class Tour {
    private static final String PRODUCT = "1";
    private static final String UNREAD_PRODUCT = "23";

    private final Shop shop;
    private final PrintStream out;

    Tour(Shop shop, PrintStream out) {
        this.shop = shop;
        this.out = out;
    }

    void give() {
        readThroughTheLevels();
        writeAndWatch("29.90");
        readYourWrite("24.90");
        changeInSql("24.90", "19.90");
    }

    private void readThroughTheLevels() {
        heading("1. Nobody has read product " + PRODUCT + " yet, so it comes from the database.");
        read(shop.first(), "database");
        awaitFill(shop.first());
        heading("2. That filled Redis, where the other nodes find it.");
        read(shop.second(), "l2");
        read(shop.third(), "l2");
        heading("3. Now each node has it in its own memory.");
        shop.nodes().forEach(node -> read(node, "l1"));
    }

    /** A node answers without waiting for its fill, but its next miss queues behind it on the same connection. */
    private static void awaitFill(NodeService node) {
        node.read(Shop.PRODUCTS, UNREAD_PRODUCT).orThrow();
    }

    private void writeAndWatch(String price) {
        heading("4. One node changes the price. The others get a hint from Redis, and the invalidation from Kafka.");
        Answer write = write(price);
        List<Sighting> sightings =
                Sighting.onEach(List.of(shop.second(), shop.third()), PRODUCT, price, System.nanoTime());
        showWrite(write);
        showSightings(sightings);
        out.println("   The limit, max-staleness, is " + Shop.MAX_STALENESS.toMillis() + " ms.");
    }

    private void showSightings(List<Sighting> sightings) {
        for (Sighting sighting : sightings) {
            show(
                    sighting.node(),
                    "GET",
                    sighting.answer(),
                    String.format(
                            Locale.ROOT,
                            "%.1f ms after the write, on read %d",
                            sighting.after().toNanos() / 1e6,
                            sighting.oldAnswers() + 1));
        }
    }

    private void readYourWrite(String price) {
        heading("5. Send a write's version as Freshet-Min-Version, and any node's first answer reflects it.");
        Answer write = write(price);
        Answer read = shop.third().read(Shop.PRODUCTS, PRODUCT, write.version()).orThrow();
        showWrite(write);
        showRead(shop.third(), read);
        require("the price", price, read.member("price"));
    }

    private void changeInSql(String cached, String price) {
        heading("6. Plain SQL changes the price, past every node. A trigger takes it out of the caches.");
        shop.nodes().forEach(node -> showInMemory(node, cached));
        String update = "UPDATE product SET price = " + price + " WHERE id = " + PRODUCT;
        shop.execute(update);
        List<Sighting> sightings = Sighting.onEach(shop.nodes(), PRODUCT, price, System.nanoTime());
        out.println("   SQL     " + update);
        showSightings(sightings);
    }

    private void showInMemory(NodeService node, String price) {
        Await.until(node + " has the price in its memory", () -> {
            Answer answer = node.read(Shop.PRODUCTS, PRODUCT).orThrow();
            boolean held =
                    answer.source().equals("l1") && answer.member("price").equals(price);
            if (held) {
                showRead(node, answer);
            }
            return held;
        });
    }

    private void read(NodeService node, String source) {
        Answer answer = node.read(Shop.PRODUCTS, PRODUCT).orThrow();
        showRead(node, answer);
        require("the source", source, answer.source());
    }

    private Answer write(String price) {
        return shop.first()
                .patch(Shop.PRODUCTS, PRODUCT, Shop.priceChange(price))
                .orThrow();
    }

    private void heading(String text) {
        out.println("\n" + text);
    }

    private void showRead(NodeService node, Answer read) {
        show(node, "GET", read, "Freshet-Source: " + read.source());
    }

    private void showWrite(Answer write) {
        show(shop.first(), "PATCH", write, "Freshet-Version: " + write.version());
    }

    private void show(NodeService node, String method, Answer answer, String remark) {
        out.printf("   %s  %-5s  %s, %s   %s%n", node, method, answer.member("name"), answer.member("price"), remark);
    }

    private static void require(String what, String expected, String observed) {
        if (!observed.equals(expected)) {
            throw new IllegalStateException(what + " should have been " + expected + ", and was " + observed);
        }
    }
}
