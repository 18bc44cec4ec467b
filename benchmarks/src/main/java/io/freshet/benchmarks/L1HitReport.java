package io.freshet.benchmarks;

import java.util.Collection;
import java.util.List;
import java.util.Locale;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs {@link L1Hit} and prints its table. */
final class L1HitReport {

    private L1HitReport() {}

    /** Redis is emptied after each row, so that none is measured beside the memory of those before. */
    static void print(List<String> serverProperties, int forks, Runnable emptyRedis) throws RunnerException {
        System.out.println("""

                | L1 hit | Threads | Freshet, ns | Caffeine with a TTL, ns | Ratio | Freshet, bytes allocated |
                | --- | --- | --- | --- | --- | --- |""");
        for (Workload workload : Workload.values()) {
            for (int threads = 1; threads <= 2; threads++) {
                Collection<RunResult> results = new Runner(new OptionsBuilder()
                                .include(L1Hit.class.getName())
                                .param("workload", workload.name())
                                .threads(threads)
                                .forks(forks)
                                .warmupIterations(4)
                                .warmupTime(TimeValue.seconds(1))
                                .measurementIterations(5)
                                .measurementTime(TimeValue.seconds(1))
                                .jvmArgs("-Xms2g", "-Xmx2g")
                                .jvmArgsAppend(serverProperties.toArray(String[]::new))
                                .addProfiler(GCProfiler.class)
                                .shouldFailOnError(true)
                                .verbosity(VerboseMode.SILENT)
                                .build())
                        .run();
                emptyRedis.run();
                printRow(workload, threads, find(results, "freshet"), find(results, "caffeine"));
            }
        }
    }

    private static void printRow(Workload workload, int threads, RunResult freshet, RunResult caffeine) {
        Result<?> ours = freshet.getPrimaryResult();
        Result<?> theirs = caffeine.getPrimaryResult();
        Result<?> allocated = freshet.getSecondaryResults().get("gc.alloc.rate.norm");
        System.out.printf(
                Locale.ROOT,
                "| %s | %d | %.0f ± %.0f | %.0f ± %.0f | %.2f | %.2f |%n",
                workload.description,
                threads,
                ours.getScore(),
                ours.getScoreError(),
                theirs.getScore(),
                theirs.getScoreError(),
                ours.getScore() / theirs.getScore(),
                allocated == null ? Double.NaN : allocated.getScore());
    }

    private static RunResult find(Collection<RunResult> results, String method) {
        return results.stream()
                .filter(result -> result.getParams().getBenchmark().endsWith('.' + method))
                .findAny()
                .orElseThrow();
    }
}
