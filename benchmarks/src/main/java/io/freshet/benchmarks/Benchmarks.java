package io.freshet.benchmarks;

import io.freshet.benchmarks.contenders.Contender;
import io.freshet.feed.Capture;
import io.freshet.testing.JavaProcess;
import io.freshet.testing.Servers;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Runs the benchmarks on servers and a publisher of their own, and prints Markdown tables. */
public final class Benchmarks {

    /** These share one database and one publisher. */
    private static final List<String> OF_THE_API = Stream.concat(
                    Comparison.NAMES.stream(),
                    Stream.of("features", "eviction", "log", "sizing", "start", "strong", "cold"))
            .toList();

    private static final List<String> OF_PLAIN_SQL = List.of("writers", "snapshot", "bulk");
    private static final String PEERS = "peers";
    private static final String TRACES = "--traces=";
    private static final List<String> OPTIONS = Stream.concat(
                    Stream.of("--quick", "--postgres", "--mariadb", "--trigger", "--log"),
                    Stream.of(Contender.values()).map(Benchmarks::option))
            .toList();

    private Benchmarks() {}

    public static void main(String[] arguments) throws IOException, SQLException {
        List<String> given = new ArrayList<>();
        Map<String, String> forTrials = new HashMap<>();
        for (String argument : arguments) {
            if (argument.startsWith(TRACES)) {
                forTrials.put(
                        WholeSystem.TRACES,
                        Path.of(argument.substring(TRACES.length()))
                                .toRealPath()
                                .toString());
            } else {
                given.addAll(argument.equals(PEERS) ? Comparison.NAMES : List.of(argument));
            }
        }
        List<String> known = Stream.of(List.of(PEERS), OF_THE_API, OF_PLAIN_SQL, OPTIONS)
                .flatMap(List::stream)
                .toList();
        if (!known.containsAll(given)) {
            System.err.println("Usage: ./run benchmarks [" + String.join("] [", known) + "] [" + TRACES + "DIRECTORY]");
            System.exit(2);
        }
        List<String> chosen = OPTIONS.containsAll(given) ? known : given;
        boolean quick = given.contains("--quick");
        System.out.printf(
                "%d cores, %s %s, Java %s%n",
                Runtime.getRuntime().availableProcessors(),
                System.getProperty("os.name"),
                System.getProperty("os.arch"),
                Runtime.version());
        try (Servers servers = Servers.start()) {
            if (!Collections.disjoint(chosen, OF_THE_API)) {
                measureTheApi(servers, forTrials, chosen, selected(given, Contender.values()), quick);
            }
            List<Capture> captures = selected(given, Capture.TRIGGER, Capture.LOG);
            for (Database database : selected(given, Database.values())) {
                if (chosen.contains("writers")) {
                    new PlainWriters(quick).print(servers, database, captures);
                }
                if (chosen.contains("snapshot")) {
                    new HeldSnapshot(quick).print(servers, database);
                }
                if (chosen.contains("bulk")) {
                    BulkUpdate.print(servers, database, captures, quick ? 200_000 : 5_000_000);
                }
            }
        }
    }

    /** Those that an option names, or else all. */
    @SafeVarargs
    private static <E extends Enum<E>> List<E> selected(List<String> given, E... all) {
        List<E> named = new ArrayList<>();
        List<E> others = new ArrayList<>();
        for (E each : all) {
            (given.contains(option(each)) ? named : others).add(each);
        }
        return named.isEmpty() ? others : named;
    }

    private static String option(Enum<?> choice) {
        return "--" + choice.name().toLowerCase(Locale.ROOT);
    }

    private static void measureTheApi(
            Servers servers, Map<String, String> more, List<String> chosen, List<Contender> contenders, boolean quick)
            throws IOException {
        Map<String, String> settings =
                servers.springProperties(servers.postgres().createDatabase());
        settings.put("freshet.initialize", "true");
        settings.putAll(more);
        try (JavaProcess publisher = startPublisher(settings)) {
            new Comparison(servers, settings, publisher, contenders, quick).print(chosen);
            if (chosen.contains("eviction")) {
                Duration measured = Duration.ofSeconds(quick ? 10 : 60);
                Evictions.printHeader("Commit to eviction, scheduled writes/s");
                for (int perSecond : new int[] {1000, 100}) {
                    new CommitToEviction(perSecond, Duration.ofSeconds(45), measured).print(settings);
                }
            }
            if (chosen.contains("strong")) {
                new StrongWait(Duration.ofSeconds(quick ? 10 : 45), Duration.ofSeconds(quick ? 5 : 30)).print(settings);
            }
            if (chosen.contains("cold")) {
                new ColdKey(quick ? 10 : 40).print(settings);
            }
            if (chosen.contains("log")) {
                new LogCapacity(settings, publisher, Duration.ofSeconds(quick ? 10 : 30)).print();
            }
            if (chosen.contains("sizing")) {
                new Sizing(servers, settings, Duration.ofSeconds(quick ? 10 : 30)).print();
            }
            if (chosen.contains("start")) {
                StartUp.print(settings);
            }
            if (chosen.contains("features")) {
                new FeatureTimes(Duration.ofSeconds(quick ? 1 : 2)).print(settings, servers.redis()::flush);
            }
        }
    }

    static Path root() {
        return Path.of(System.getProperty("freshet.root", "."));
    }

    /** Returns once it publishes. */
    static JavaProcess startPublisher(Map<String, String> settings, String... jvmOptions) {
        Path jar = root().resolve("invalidation-publisher/target/invalidation-publisher.jar");
        List<String> options = new ArrayList<>(asSystemProperties(settings));
        options.addAll(List.of(jvmOptions));
        JavaProcess publisher =
                JavaProcess.jar("publisher", jar, options, List.of("--server.address=127.0.0.1", "--server.port=0"));
        publisher.awaitOutput("Publishing from version", Duration.ofMinutes(2));
        return publisher;
    }

    static CompletableFuture<Void> onOwnThread(Runnable job) {
        return CompletableFuture.runAsync(job, same -> new Thread(same).start());
    }

    static List<String> asSystemProperties(Map<String, String> settings) {
        return settings.entrySet().stream()
                .map(setting -> "-D" + setting.getKey() + '=' + setting.getValue())
                .toList();
    }
}
