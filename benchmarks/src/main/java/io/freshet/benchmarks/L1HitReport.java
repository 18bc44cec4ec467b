package io.freshet.benchmarks;

import java.util.Collection;
import java.util.Locale;
import java.util.Map;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.RunnerException;

/** Runs {@link L1Hit} and prints its table. */
final class L1HitReport {

    private L1HitReport() {}

    static void print(Jmh jmh) throws RunnerException {
        System.out.println("""

                | L1 hit | Threads | Freshet, ns | Caffeine with a TTL, ns | Ratio | Freshet, bytes allocated |
                | --- | --- | --- | --- | --- | --- |""");
        for (Workload workload : Workload.values()) {
            for (int threads = 1; threads <= 2; threads++) {
                Collection<RunResult> results = jmh.run(L1Hit.class, threads, Map.of("workload", workload.name()));
                printRow(workload, threads, find(results, "freshet"), find(results, "caffeine"));
            }
        }
    }

    private static void printRow(Workload workload, int threads, RunResult freshet, RunResult caffeine) {
        System.out.printf(
                Locale.ROOT,
                "| %s | %d | %s | %s | %.2f | %.2f |%n",
                workload.description,
                threads,
                Jmh.score(freshet),
                Jmh.score(caffeine),
                freshet.getPrimaryResult().getScore()
                        / caffeine.getPrimaryResult().getScore(),
                Jmh.bytesAllocated(freshet));
    }

    private static RunResult find(Collection<RunResult> results, String method) {
        return results.stream()
                .filter(result -> result.getParams().getBenchmark().endsWith('.' + method))
                .findAny()
                .orElseThrow();
    }
}
