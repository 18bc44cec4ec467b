package io.freshet.benchmarks;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** How every JMH benchmark is run: in one fork, with its time and its allocation. */
record Jmh(double nanos, double bytesAllocated) {

    static Jmh run(Class<?> benchmark, int threads, Map<String, String> parameters, List<String> jvmOptions) {
        ChainedOptionsBuilder options = new OptionsBuilder()
                .include(benchmark.getName())
                .threads(threads)
                .forks(1)
                .warmupIterations(4)
                .warmupTime(TimeValue.seconds(1))
                .measurementIterations(4)
                .measurementTime(TimeValue.seconds(1))
                .jvmArgs(jvmOptions.toArray(String[]::new))
                .jvmArgsAppend("-Djmh.shutdownTimeout=0")
                .addProfiler(GCProfiler.class)
                .shouldFailOnError(true)
                .verbosity(VerboseMode.SILENT);
        parameters.forEach(options::param);
        try {
            RunResult run = new Runner(options.build()).runSingle();
            return new Jmh(
                    run.getPrimaryResult().getScore(),
                    requireNonNull(run.getSecondaryResults().get("gc.alloc.rate.norm"))
                            .getScore());
        } catch (RunnerException e) {
            throw new IllegalStateException(benchmark.getSimpleName() + " failed with " + parameters, e);
        }
    }
}
