package io.freshet.simulation;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The command {@code ./run simulate}. */
public final class Simulate {
    private static final String USAGE = """
            Usage: ./run simulate seeds COUNT [FIRST]    run seeds, and count the rare states
                   ./run simulate replay SEED            print one seed's events
                   ./run simulate rules [PATTERN]        remove each rule, or those that match, until a seed fails""";
    private static final int MAX_VIOLATIONS = 20;
    private static final int SEEDS_PER_RULE = 1_000_000;

    private Simulate() {}

    public static void main(String[] arguments) throws Exception {
        String command = String.join(" ", arguments);
        boolean passed;
        if (command.matches("seeds \\d{1,18}( \\d{1,18})?")) {
            Totals totals = Totals.of(
                    arguments.length > 2 ? Long.parseLong(arguments[2]) : 0,
                    Long.parseLong(arguments[1]),
                    MAX_VIOLATIONS,
                    System.out::println);
            System.out.println(totals);
            passed = totals.violations.isEmpty();
        } else if (command.matches("replay \\d{1,18}")) {
            try (Kernel kernel = new Kernel()) {
                passed = World.simulate(Long.parseLong(arguments[1]), kernel, System.out::println).violation == null;
            }
        } else if (command.matches("rules( \\S+)?")) {
            passed = removeRules(Pattern.compile(arguments.length > 1 ? arguments[1] : ""));
        } else {
            System.err.println(USAGE);
            passed = false;
        }
        System.exit(passed ? 0 : 1);
    }

    private static boolean removeRules(Pattern word) throws Exception {
        Path root = Path.of(System.getProperty("freshet.root"));
        List<Rule> rules = Rule.all(root);
        boolean allNoticed = true;
        try (Switchboard switchboard = new Switchboard(root, rules)) {
            for (int index = 0; index < rules.size(); index++) {
                String name = rules.get(index).name();
                if (word.matcher(name).find()) {
                    Optional<String> violation =
                            switchboard.search(index, rules.get(index).firstSeed(), SEEDS_PER_RULE);
                    System.out.printf(
                            "%-75s %s%n", name, violation.orElse("NOT NOTICED in " + SEEDS_PER_RULE + " seeds"));
                    allNoticed &= violation.isPresent();
                }
            }
        }
        return allNoticed;
    }
}
