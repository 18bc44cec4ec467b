package io.freshet.benchmarks;

import io.freshet.benchmarks.AnnotatedHit.Interceptor;
import io.freshet.benchmarks.AnnotatedHit.Shape;
import io.freshet.benchmarks.contenders.Contender;
import io.freshet.benchmarks.contenders.HazelcastMember;
import io.freshet.testing.JavaProcess;
import io.freshet.testing.Servers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Runs Freshet beside its peers. Contenders take turns in each round, and a figure is the median of the rounds. */
final class Comparison {
    static final List<String> NAMES =
            List.of("hit", "annotated", "remote", "miss", "write", "http", "system", "memory");

    private static final List<String> HEAP = List.of("-Xms3g", "-Xmx3g", "-XX:+AlwaysPreTouch");

    /** Far below a round trip. */
    private static final int SLOWEST_L1_NANOS = 5000;

    private final Servers servers;
    private final Map<String, String> settings;
    private final JavaProcess publisher;
    private final List<Contender> chosen;
    private final boolean quick;
    private final int rounds;
    private final Scoreboard scores = new Scoreboard();

    Comparison(
            Servers servers,
            Map<String, String> settings,
            JavaProcess publisher,
            List<Contender> chosen,
            boolean quick) {
        this.publisher = publisher;
        this.servers = servers;
        this.settings = settings;
        this.chosen = chosen;
        this.quick = quick;
        this.rounds = quick ? 1 : 3;
    }

    void print(List<String> names) throws IOException {
        Duration measured = Duration.ofSeconds(5);
        for (String name : NAMES.stream().filter(names::contains).toList()) {
            switch (name) {
                case "hit" -> hits();
                case "annotated" -> annotatedHits();
                case "http" -> {
                    for (int round = 0; round < rounds; round++) {
                        new OverHttp(servers, settings, measured).run(scores);
                    }
                    scores.print("Over HTTP");
                }
                default -> {
                    Trial trial = Trial.valueOf(name.toUpperCase(Locale.ROOT));
                    inTurns(trial.contenders, (contender, options) -> trial.fork(contender, options, measured, scores));
                    scores.print(trial.title);
                }
            }
        }
        if (!scores.rows().isEmpty()) {
            Path chart = Benchmarks.root().resolve("benchmarks/target/peers.svg");
            Files.writeString(chart, Chart.svg(scores.rows()));
            System.out.printf("%nThe chart is %s%n", chart);
        }
    }

    private void hits() {
        for (Workload workload : Workload.values()) {
            // The other keys only show whether the first are a special case.
            int mostThreads = workload == Workload.LONG_10K_ZIPF ? 2 : 1;
            for (int threads = 1; threads <= mostThreads && !(quick && workload.entries > 100_000); threads++) {
                hits(workload, threads);
            }
        }
        scores.print("An L1 hit");
    }

    private void hits(Workload workload, int threads) {
        String figure = "L1 hit, " + workload.description + (threads == 1 ? "" : ", " + threads + " threads");
        inTurns(Contender.WITH_L1, (contender, options) -> {
            Jmh hit = Jmh.run(
                    L1Hit.class, threads, Map.of("workload", workload.name(), "contender", contender.name()), options);
            if (hit.nanos() > SLOWEST_L1_NANOS) {
                throw new IllegalStateException(contender.title + " did not answer from L1: " + hit);
            }
            scores.add(figure + ", ns", contender.title, hit.nanos());
            if (threads == 1 && workload == Workload.LONG_10K_ZIPF) {
                scores.add("The same, bytes allocated", contender.title, hit.bytesAllocated());
            }
        });
    }

    private void annotatedHits() {
        List<Interceptor> interceptors = chosen.equals(List.of(Contender.FRESHET))
                ? List.of(Interceptor.FRESHET)
                : List.of(Interceptor.values());
        for (int round = 0; round < rounds; round++) {
            for (Shape shape : Shape.values()) {
                for (Interceptor interceptor : interceptors) {
                    Map<String, String> parameters = Map.of("shape", shape.name(), "interceptor", interceptor.name());
                    double nanos = Jmh.run(AnnotatedHit.class, 1, parameters, options(settings))
                            .nanos();
                    scores.add("Annotated hit, " + shape.description + ", ns", interceptor.title, nanos);
                    servers.redis().flush();
                }
            }
        }
        scores.print("An L1 hit by annotation");
    }

    /** Each turn has an empty server, and no peer pays for Freshet's publisher. The work is given the options for its JVM. */
    private void inTurns(List<Contender> able, BiConsumer<Contender, List<String>> work) {
        for (int round = 0; round < rounds; round++) {
            for (Contender contender : able.stream().filter(chosen::contains).toList()) {
                Map<String, String> own = new HashMap<>(settings);
                try (HazelcastMember member = contender == Contender.HAZELCAST ? new HazelcastMember() : null) {
                    if (member != null) {
                        own.put(HazelcastMember.ADDRESS, member.address());
                    }
                    if (contender != Contender.FRESHET) {
                        publisher.freeze();
                    }
                    work.accept(contender, options(own));
                } finally {
                    publisher.thaw();
                }
                servers.redis().flush();
            }
        }
    }

    private static List<String> options(Map<String, String> settings) {
        return Stream.concat(HEAP.stream(), Benchmarks.asSystemProperties(settings).stream())
                .toList();
    }
}
