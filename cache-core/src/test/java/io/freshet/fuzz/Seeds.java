package io.freshet.fuzz;

import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Consumer;

/** Checks a property on cases that each come from one seed. Every run tries the same ones. */
public final class Seeds {

    private static final int FACTOR = Integer.getInteger("freshet.cases", 1);
    private static final Long ONLY = Long.getLong("freshet.seed");

    private Seeds() {}

    public static void forAll(int cases, Consumer<Random> property) {
        if (ONLY != null) {
            check(ONLY, property);
            return;
        }
        for (long seed = 0; seed < (long) cases * FACTOR; seed++) {
            check(seed, property);
        }
    }

    private static void check(long seed, Consumer<Random> property) {
        try {
            // Neighbouring seeds would give Random nearly the same first number.
            property.accept(new Random(new SplittableRandom(seed).nextLong()));
        } catch (RuntimeException | Error e) {
            throw new AssertionError("Replay with -Dfreshet.seed=" + seed + ": " + e, e);
        }
    }
}
