package io.freshet.clustertests;

import static java.util.Comparator.comparing;

import io.freshet.clustertests.report.Report;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

/** {@code ./run faults}. Exits with 1 if a scenario fails, and with 2 if the arguments are wrong. */
public final class FaultSuite {
    private static final String USAGE = """
            Usage: ./run faults [name...] [--mariadb] [--seed NUMBER] [--soak 30m] [--list]

              name       runs only the faults whose names contain it
              --mariadb  takes MariaDB in place of PostgreSQL
              --seed     fixes the mixed faults, which otherwise differ in each run
              --soak     runs only the soak, for so many minutes
              --list     prints the names, and runs nothing
            """;

    /** Those of one topology are together, so that each cluster starts once. */
    private static final List<Class<?>> SCENARIOS = List.of(
            NodeFaultsTest.class,
            PublisherFaultsTest.class,
            KafkaFaultsTest.class,
            RedisFaultsTest.class,
            DatabaseFaultsTest.class,
            MixedFaultsTest.class,
            BrokerLeaderFaultsTest.class,
            SentinelFaultsTest.class,
            RedisClusterFaultsTest.class,
            PoolerFaultsTest.class,
            ClockFaultsTest.class);

    /** For one scenario, with the start of its cluster. */
    private static final int LIMIT_MINUTES = 15;

    private record Selected(String name, Class<?> type, Method method) {}

    private final List<String> names = new ArrayList<>();
    private long seed = new Random().nextInt(1_000_000);
    private int soakMinutes;
    private boolean listOnly;

    private FaultSuite(Iterator<String> arguments) {
        while (arguments.hasNext()) {
            String argument = arguments.next();
            switch (argument) {
                case "--mariadb" -> System.setProperty(Database.CHOICE, "mariadb");
                case "--seed" -> seed = Long.parseLong(valueOf(argument, arguments, "-?\\d{1,18}"));
                case "--soak" ->
                    soakMinutes = Integer.parseInt(
                            valueOf(argument, arguments, "[1-9]\\d{0,5}m").replace("m", ""));
                case "--list" -> listOnly = true;
                default -> names.add(argument);
            }
        }
        if (soakMinutes > 0 && soakMinutes < Soak.MIN_MINUTES) {
            throw new IllegalArgumentException("A soak takes at least " + Soak.MIN_MINUTES + " minutes.");
        }
        System.setProperty(Mixer.SEED, Long.toString(seed));
        System.setProperty(Soak.MINUTES, Integer.toString(soakMinutes));
    }

    private static String valueOf(String option, Iterator<String> arguments, String pattern) {
        String value = arguments.hasNext() ? arguments.next() : "";
        if (!value.matches(pattern)) {
            throw new IllegalArgumentException(option + " does not take '" + value + "'.");
        }
        return value;
    }

    public static void main(String[] arguments) {
        Locale.setDefault(Locale.ROOT);
        FaultSuite suite;
        List<Selected> selected;
        try {
            suite = new FaultSuite(List.of(arguments).iterator());
            selected = suite.select();
        } catch (IllegalArgumentException e) {
            System.err.println(e.getMessage() + "\n\n" + USAGE);
            System.exit(2);
            return;
        }
        if (suite.listOnly) {
            selected.forEach(scenario -> System.out.println(scenario.name));
            return;
        }
        System.exit(suite.run(selected) ? 0 : 1);
    }

    private List<Selected> select() {
        List<Selected> all = (soakMinutes > 0 ? List.of(Soak.class) : SCENARIOS)
                .stream().flatMap(FaultSuite::scenariosOf).toList();
        for (String name : names) {
            if (all.stream().noneMatch(scenario -> scenario.name.contains(name))) {
                throw new IllegalArgumentException("No fault's name contains '" + name + "'.");
            }
        }
        return all.stream()
                .filter(scenario -> names.isEmpty() || names.stream().anyMatch(scenario.name::contains))
                .toList();
    }

    private static Stream<Selected> scenariosOf(Class<?> type) {
        return Stream.of(type.getDeclaredMethods())
                .filter(method -> method.isAnnotationPresent(FaultTest.class))
                .map(method ->
                        new Selected(method.getAnnotation(FaultTest.class).value(), type, method))
                .sorted(comparing(Selected::name));
    }

    private boolean run(List<Selected> selected) {
        String setUp = "On " + (Database.isPostgres() ? "PostgreSQL" : "MariaDB") + ", with the seed " + seed;
        System.out.println(setUp);
        List<String> failed = new ArrayList<>();
        List<String> skipped = new ArrayList<>();
        int passed = 0;
        String verdict = "";
        for (Selected scenario : selected) {
            System.out.println(scenario.name);
            TestExecutionSummary summary = run(scenario);
            if (summary.getTotalFailureCount() > 0) {
                failed.add(scenario.name);
                summary.getFailures().forEach(failure -> explain(scenario, failure.getException()));
            } else if (summary.getTestsSucceededCount() == 0) {
                System.out.println("    skipped: not on this database or system");
                skipped.add(scenario.name);
            } else {
                passed++;
            }
            verdict = setUp + ": " + passed + " of " + selected.size() + " passed." + listed("Failed", failed)
                    + listed("Skipped", skipped);
            // After each, so that an interrupted run leaves one too.
            FaultScenario.REPORT.write(verdict);
        }
        System.out.printf(
                "%n%s%n%s%nThe report and the timeline are in %s%n",
                verdict, FaultScenario.REPORT.totals(), Report.DIRECTORY);
        return failed.isEmpty();
    }

    private TestExecutionSummary run(Selected scenario) {
        SummaryGeneratingListener listener = new SummaryGeneratingListener();
        LauncherFactory.create()
                .execute(
                        LauncherDiscoveryRequestBuilder.request()
                                .selectors(DiscoverySelectors.selectMethod(scenario.type, scenario.method))
                                .configurationParameter(
                                        "junit.jupiter.execution.timeout.default", (LIMIT_MINUTES + soakMinutes) + "m")
                                .build(),
                        listener);
        return listener.getSummary();
    }

    private static void explain(Selected scenario, Throwable failure) {
        StringWriter trace = new StringWriter();
        failure.printStackTrace(new PrintWriter(trace));
        Report.save(scenario.name + ".failure.txt", trace.toString());
        Stream.concat(Stream.of(failure), Stream.of(failure.getSuppressed()))
                .forEach(each -> FaultScenario.REPORT.note(
                        scenario.name, "FAILED: " + each.toString().replaceAll("\\s+", " ")));
    }

    private static String listed(String heading, List<String> names) {
        return names.isEmpty() ? "" : " " + heading + ": " + String.join(", ", names) + ".";
    }
}
