package io.freshet.simulation;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A rule of the design, and the edits that remove it. {@code rules.txt} lists them. */
record Rule(String name, long firstSeed, List<Edit> edits) {
    private static final String FROM_SEED = "  from seed ";
    private static final Pattern EDIT = Pattern.compile(" +(\\w+): (?:(.*)«(.*)»(.*)|(.*)) => (.*)");

    /** The target is the piece of source between the two contexts. */
    record Edit(String className, String before, String target, String after, String replacement) {

        /** Where the target is. Throws unless there is exactly one such place, so no edit outlives its code. */
        MatchResult find(String source) {
            Pattern pattern = Pattern.compile(loosely(before) + "\\s*(" + loosely(target) + ")\\s*" + loosely(after));
            List<MatchResult> places = pattern.matcher(source).results().toList();
            if (places.size() != 1) {
                throw new IllegalStateException(places.size() + " places match " + this);
            }
            return places.get(0);
        }

        private static String loosely(String code) {
            return code.replace(" ", "")
                    .chars()
                    .mapToObj(c -> Pattern.quote(Character.toString(c)))
                    .collect(joining("\\s*"));
        }

        /** The source in which this edit is made only while the condition holds. */
        String switched(String original, String condition) {
            return replacement.equals("skip")
                    ? "if (!(%s)) { %s }".formatted(condition, original)
                    : "(%s ? (%s) : (%s))".formatted(condition, replacement, original);
        }
    }

    static List<Rule> all(Path root) throws IOException {
        List<Rule> rules = new ArrayList<>();
        for (String line : Files.readAllLines(root.resolve("simulation/src/test/resources/rules.txt"))) {
            Matcher edit = EDIT.matcher(line);
            if (edit.matches()) {
                rules.get(rules.size() - 1)
                        .edits()
                        .add(
                                edit.group(5) != null
                                        ? new Edit(edit.group(1), "", edit.group(5), "", edit.group(6))
                                        : new Edit(
                                                edit.group(1),
                                                edit.group(2),
                                                edit.group(3),
                                                edit.group(4),
                                                edit.group(6)));
            } else if (line.startsWith(FROM_SEED)) {
                Rule last = rules.remove(rules.size() - 1);
                rules.add(new Rule(last.name(), Long.parseLong(line.substring(FROM_SEED.length())), last.edits()));
            } else if (!line.isBlank() && !line.startsWith("#")) {
                rules.add(new Rule(line, 0, new ArrayList<>()));
            }
        }
        return rules;
    }
}
