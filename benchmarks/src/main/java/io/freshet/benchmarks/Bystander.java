package io.freshet.benchmarks;

import io.freshet.benchmarks.contenders.Application;
import java.util.Map;
import org.springframework.context.ConfigurableApplicationContext;

/** A node in its own JVM that follows the log until it is stopped. */
public final class Bystander {

    static final String READY = "Following the log";

    private Bystander() {}

    public static void main(String[] arguments) throws InterruptedException {
        try (ConfigurableApplicationContext context = Application.start(Map.of())) {
            System.out.println(READY);
            Thread.currentThread().join();
        }
    }
}
