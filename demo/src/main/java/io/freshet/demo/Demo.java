package io.freshet.demo;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/** Starts a cluster, gives the tour and waits. Whichever way this JVM ends, its processes and files go with it. */
public final class Demo {
    private static volatile boolean exiting;

    private Demo() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        boolean exitAfterTour = List.of(arguments).equals(List.of("--exit"));
        if (arguments.length > 0 && !exitAfterTour) {
            System.err.println("Usage: ./run demo [--containers] [--exit]\n\n  --exit   end after the tour");
            System.exit(2);
        }
        Runtime.getRuntime().addShutdownHook(new Thread(() -> exiting = true));
        try {
            run(exitAfterTour);
        } catch (RuntimeException e) {
            // Ctrl-C takes the servers away from under the tour, which is no failure.
            if (!exiting) {
                System.err.println("\nThe demo failed: " + e.getMessage());
                System.exit(1);
            }
        }
    }

    private static void run(boolean exitAfterTour) throws IOException, InterruptedException {
        System.out.println("\nStarting PostgreSQL, Redis, Kafka, a publisher and three nodes on 127.0.0.1.");
        Shop shop = Shop.start();
        System.out.println("Warming the JVMs up on other rows.");
        WarmUp.run(shop);
        new Tour(shop, System.out).give();
        if (!exitAfterTour) {
            System.out.println(CurlLines.text(shop));
            System.out.println("Ctrl-C stops everything and deletes the data.");
            new CountDownLatch(1).await();
        }
    }
}
