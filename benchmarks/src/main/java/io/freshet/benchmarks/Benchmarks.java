package io.freshet.benchmarks;

import io.freshet.testing.JavaProcess;
import io.freshet.testing.Servers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.openjdk.jmh.runner.RunnerException;

/** Runs the benchmarks on servers and a publisher of their own, and prints Markdown tables. */
public final class Benchmarks {

    private static final Set<String> ARGUMENTS =
            Set.of("hit", "annotated", "features", "eviction", "strong", "cold", "--quick");

    private Benchmarks() {}

    public static void main(String[] arguments) throws RunnerException {
        List<String> chosen = List.of(arguments);
        if (!ARGUMENTS.containsAll(chosen)) {
            System.err.println(
                    "Usage: ./run benchmarks [hit] [annotated] [features] [eviction] [strong] [cold] [--quick]");
            System.exit(2);
        }
        boolean all = chosen.stream().allMatch("--quick"::equals);
        boolean quick = chosen.contains("--quick");
        System.out.printf(
                "%d cores, %s %s, Java %s%n",
                Runtime.getRuntime().availableProcessors(),
                System.getProperty("os.name"),
                System.getProperty("os.arch"),
                Runtime.version());
        try (Servers servers = Servers.start()) {
            Map<String, String> settings =
                    servers.springProperties(servers.postgres().createDatabase());
            settings.put("freshet.initialize", "true");
            try (JavaProcess publisher = startPublisher(settings)) {
                publisher.awaitOutput("Publishing from version", Duration.ofMinutes(1));
                if (all || chosen.contains("eviction")) {
                    Duration measured = Duration.ofSeconds(quick ? 10 : 60);
                    CommitToEviction.printHeader();
                    for (int perSecond : new int[] {1000, 100}) {
                        new CommitToEviction(perSecond, Duration.ofSeconds(45), measured).print(settings);
                    }
                }
                if (all || chosen.contains("strong")) {
                    new StrongWait(Duration.ofSeconds(quick ? 10 : 45), Duration.ofSeconds(quick ? 5 : 30))
                            .print(settings);
                }
                if (all || chosen.contains("cold")) {
                    new ColdKey(quick ? 10 : 40).print(settings);
                }
                Jmh jmh = new Jmh(asSystemProperties(settings), quick ? 1 : 3, servers.redis()::flush);
                if (all || chosen.contains("hit")) {
                    L1HitReport.print(jmh);
                }
                if (all || chosen.contains("annotated")) {
                    AnnotatedHitReport.print(jmh);
                }
                if (all || chosen.contains("features")) {
                    new FeatureTimes(Duration.ofSeconds(quick ? 1 : 2)).print(settings);
                }
            }
        }
    }

    private static JavaProcess startPublisher(Map<String, String> settings) {
        Path jar = Path.of(
                System.getProperty("freshet.root", "."), "invalidation-publisher/target/invalidation-publisher.jar");
        return JavaProcess.jar(
                "publisher",
                jar,
                asSystemProperties(settings),
                List.of("--server.address=127.0.0.1", "--server.port=0"));
    }

    static List<String> asSystemProperties(Map<String, String> settings) {
        return settings.entrySet().stream()
                .map(setting -> "-D" + setting.getKey() + '=' + setting.getValue())
                .toList();
    }
}
