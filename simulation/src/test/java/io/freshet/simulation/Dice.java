package io.freshet.simulation;

import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;

/** A run's only source of chance. */
final class Dice {
    static final long MILLI = 1_000_000;
    static final long SECOND = 1000 * MILLI;

    private final SplittableRandom random;

    Dice(long seed) {
        random = new SplittableRandom(seed);
    }

    boolean chance(double probability) {
        return probability > 0 && random.nextDouble() < probability;
    }

    boolean coin() {
        return random.nextBoolean();
    }

    int below(int limit) {
        return random.nextInt(limit);
    }

    long between(long least, long most) {
        return random.nextLong(least, most + 1);
    }

    /** Each order of magnitude is as likely as the next. */
    long spread(long least, long most) {
        return (long) (least * Math.pow((double) most / least, random.nextDouble()));
    }

    <T> T pick(List<T> choices) {
        return choices.get(below(choices.size()));
    }

    Random forProduct() {
        return new Random(random.nextLong());
    }
}
