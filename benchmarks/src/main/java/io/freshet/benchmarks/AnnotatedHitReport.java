package io.freshet.benchmarks;

import io.freshet.benchmarks.AnnotatedHit.Contender;
import io.freshet.benchmarks.AnnotatedHit.Shape;
import java.util.Locale;
import java.util.Map;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.RunnerException;

/** Runs {@link AnnotatedHit} and prints its table. */
final class AnnotatedHitReport {
    private AnnotatedHitReport() {}

    static void print(Jmh jmh) throws RunnerException {
        System.out.println("""

                | Annotated L1 hit | Freshet, ns | Spring on Caffeine, ns | JetCache, ns | Times as fast as the better one |
                | --- | --- | --- | --- | --- |""");
        for (Shape shape : Shape.values()) {
            RunResult freshet = run(jmh, shape, Contender.FRESHET);
            RunResult spring = run(jmh, shape, Contender.SPRING_ON_CAFFEINE);
            RunResult jetCache = run(jmh, shape, Contender.JETCACHE);
            double better = Math.min(
                    spring.getPrimaryResult().getScore(),
                    jetCache.getPrimaryResult().getScore());
            System.out.printf(
                    Locale.ROOT,
                    "| %s | %s | %s | %s | %.1f |%n",
                    shape.description,
                    Jmh.score(freshet),
                    Jmh.score(spring),
                    Jmh.score(jetCache),
                    better / freshet.getPrimaryResult().getScore());
        }
    }

    private static RunResult run(Jmh jmh, Shape shape, Contender contender) throws RunnerException {
        return jmh.run(AnnotatedHit.class, 1, Map.of("shape", shape.name(), "contender", contender.name()))
                .iterator()
                .next();
    }
}
