package io.freshet.benchmarks;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.freshet.testing.JavaProcess;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** From the launch of an application's JVM until it has started, which for a node includes becoming fresh. */
final class StartUp {
    private static final int ROUNDS = 3;

    private StartUp() {}

    static void print(Map<String, String> settings) {
        Map<String, String> off = new HashMap<>(settings);
        off.put("spring.cache.type", "none");
        System.out.printf(
                "%n| Start-up | Median, ms |%n| --- | --- |%n| With Freshet off | %,d |%n| As a node | %,d |%n",
                medianMillis(off), medianMillis(settings));
    }

    private static long medianMillis(Map<String, String> settings) {
        long[] millis = new long[ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
            long began = System.nanoTime();
            try (JavaProcess application =
                    JavaProcess.main("starting", Bystander.class, Benchmarks.asSystemProperties(settings), List.of())) {
                application.awaitOutput(Bystander.READY, Duration.ofMinutes(2));
                millis[round] = NANOSECONDS.toMillis(System.nanoTime() - began);
            }
        }
        Arrays.sort(millis);
        return millis[ROUNDS / 2];
    }
}
