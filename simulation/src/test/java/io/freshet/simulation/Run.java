package io.freshet.simulation;

import static io.freshet.simulation.Dice.MILLI;

import java.util.Arrays;
import java.util.EnumSet;
import java.util.Set;
import java.util.function.Consumer;

/** What every part of one seed's run shares, and its outcome. */
final class Run {
    final long seed;
    final Kernel kernel;
    final Dice dice;
    final Plan plan;
    final Set<Rare> reached = EnumSet.noneOf(Rare.class);

    /** From now on nothing fails or stalls. */
    boolean calm;

    /** No stall or fault that has begun lasts beyond this. */
    long troubleEnds;

    long checks;
    long steps;
    long endedAt;
    long recovery;

    /** Sums up all that was noted, and when. */
    long fingerprint;

    Violation violation;

    private final Consumer<String> trace;

    Run(long seed, Kernel kernel, Consumer<String> trace) {
        this.seed = seed;
        this.kernel = kernel;
        this.trace = trace;
        dice = new Dice(seed);
        plan = new Plan(dice);
    }

    long now() {
        return kernel.now();
    }

    long delay() {
        return plan.stalls && dice.chance(0.15) ? stall() : dice.spread(MILLI / 10, plan.bound / 16);
    }

    long stall() {
        long stall = dice.between(plan.bound / 20, 3 * plan.bound / 2);
        troubleEnds = Math.max(troubleEnds, now() + stall);
        return stall;
    }

    boolean fails() {
        return !calm && dice.chance(plan.failureRate);
    }

    void saw(Rare state, Object... details) {
        reached.add(state);
        note(state.name(), details);
    }

    void note(String what, Object... details) {
        long now = now();
        fingerprint = 31 * fingerprint + now + what.hashCode();
        if (trace != null) {
            trace.accept("%12.3f ms  %s %s".formatted(now / 1e6, what, Arrays.toString(details)));
        }
    }

    /** It does not throw, since the product may be on the stack and catch that. */
    void violate(Violation.Promise promise, String how) {
        if (violation == null) {
            violation = new Violation(seed, promise, how);
            note("VIOLATION", violation);
        }
    }
}
