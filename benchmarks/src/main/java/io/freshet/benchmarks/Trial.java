package io.freshet.benchmarks;

import io.freshet.benchmarks.contenders.Contender;
import io.freshet.testing.JavaProcess;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** Work that each contender does in a JVM of its own, so that none runs on code that was compiled for another. */
public enum Trial {
    REMOTE("Reads from the shared level", Contender.WITH_L2),
    MISS("Misses", Contender.WITH_BOTH),
    WRITE("Writes", Contender.WITH_BOTH),
    SYSTEM("Three cold nodes, with an L1 for a tenth of the keys", Contender.WITH_L2),
    MEMORY("Bytes for each entry", Contender.WITH_L1);

    private static final String FIGURE = "Figure\t";
    private static final Duration LIMIT = Duration.ofMinutes(30);

    final String title;

    @SuppressWarnings("ImmutableEnumChecker")
    final List<Contender> contenders;

    Trial(String title, List<Contender> contenders) {
        this.title = title;
        this.contenders = contenders;
    }

    /** Takes the trial, the contender and the seconds for which each figure is measured. */
    public static void main(String[] arguments) throws IOException {
        Contender contender = Contender.valueOf(arguments[1]);
        Duration measured = Duration.ofSeconds(Long.parseLong(arguments[2]));
        switch (valueOf(arguments[0])) {
            case REMOTE -> RemoteReads.hits(contender, measured);
            case MISS -> RemoteReads.misses(contender, measured);
            case WRITE -> Writes.run(contender, measured);
            case SYSTEM -> WholeSystem.run(contender, measured);
            case MEMORY -> Memory.run(contender);
        }
        // Some peers leave threads behind.
        System.exit(0);
    }

    /** For the trial's own JVM. The figure's name ends in its unit. */
    static void report(String figure, double value) {
        System.out.println(FIGURE + figure + '\t' + value);
    }

    void fork(Contender contender, List<String> jvmOptions, Duration measured, Scoreboard scores) {
        List<String> arguments = List.of(name(), contender.name(), Long.toString(measured.toSeconds()));
        try (JavaProcess fork = JavaProcess.main("trial", Trial.class, jvmOptions, arguments)) {
            if (fork.awaitExit(LIMIT) != 0) {
                throw new IllegalStateException(contender.title + " failed in " + this + ":\n" + fork.output());
            }
            fork.output()
                    .lines()
                    .filter(line -> line.startsWith(FIGURE))
                    .map(line -> line.split("\t", -1))
                    .forEach(fields -> scores.add(fields[1], contender.title, Double.parseDouble(fields[2])));
        }
    }
}
