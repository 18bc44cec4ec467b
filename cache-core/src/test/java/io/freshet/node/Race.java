package io.freshet.node;

import static org.jetbrains.lincheck.datastructures.ManagedStrategyGuaranteeKt.forClasses;

import io.freshet.Keys;
import io.freshet.log.Clears;
import io.freshet.log.RoundFormat;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jetbrains.kotlinx.lincheck.Actor;
import org.jetbrains.kotlinx.lincheck.execution.ExecutionResult;
import org.jetbrains.kotlinx.lincheck.execution.ExecutionScenario;
import org.jetbrains.lincheck.LincheckAssertionError;
import org.jetbrains.lincheck.datastructures.ManagedStrategyGuarantee;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.jetbrains.lincheck.datastructures.verifier.Verifier;

/**
 * Runs a few threads on a real node under Lincheck's model checker, which tries their interleavings, those with the
 * fewest switches first. A failure prints its interleaving. Public for Lincheck's sake.
 *
 * <p>The threads assert with JUnit: Lincheck calls {@code equals} on receivers, which AssertJ forbids.
 */
@SuppressWarnings("StaticAssignmentOfThrowable")
public final class Race {

    private static final int INTERLEAVINGS = Integer.getInteger("freshet.interleavings", 25);

    private static final String CAFFEINE = "com.github.benmanes.caffeine.cache.";

    /** These share nothing that decides about a copy. */
    private static final Set<String> BYSTANDERS = Stream.of(
                    Acknowledger.class,
                    CacheMeters.class,
                    Clears.class,
                    Collectors.class,
                    KeyFilters.class,
                    Keys.class,
                    Lifetimes.class,
                    LoadFrame.class,
                    Lookup.class,
                    Membership.class,
                    Misses.class,
                    Places.class,
                    ReadSampler.class,
                    RoundFormat.class,
                    StreamProgress.class)
            .map(Class::getName)
            .collect(Collectors.toSet());

    /** Lincheck's cost grows with the square of the objects that it watches, so it is kept out of what it need not see. */
    private static final List<ManagedStrategyGuarantee> UNWATCHED = List.of(
            forClasses(Race::isBystander).allMethods().ignore(),
            forClasses(type -> type.startsWith("java.util."))
                    .methods("stream", "filter", "map", "collect", "toList", "allMatch")
                    .ignore(),
            forClasses(Race::isPlainCollection)
                    .methods(
                            "add", "get", "put", "size", "isEmpty", "iterator", "hasNext", "next", "clear", "removeAll")
                    .ignore(),
            // The walk over a table's empty bins.
            forClasses(type -> type.startsWith(ConcurrentHashMap.class.getName()))
                    .methods("advance")
                    .ignore(),
            forClasses(type -> type.startsWith(CAFFEINE))
                    .methods("afterRead", "afterWrite", "newNode")
                    .ignore(),
            forClasses(LocalTier.class.getName(), Progress.class.getName(), TieredCache.class.getName())
                    .methods("key", "empty", "withOtherSpellings", "cleared", "lookup")
                    .ignore(),
            forClasses(type -> type.startsWith(CAFFEINE) || type.equals(SharedTier.class.getName()))
                    .methods("getIfPresent", "read", "fill")
                    .treatAsAtomic(),
            forClasses(Rig.class.getName()).methods("publishUnseen").treatAsAtomic());

    static {
        // It warns of every field of a record or a lambda.
        System.setProperty("lincheck.logLevel", "OFF");
    }

    // Lincheck makes the instances and the judge by reflection.
    private static Consumer<Race> script;
    private static Race latest;
    private static Throwable verdict;

    final Rig rig = new Rig();

    private final List<Runnable> threads = new ArrayList<>();
    private Runnable afterwards = () -> {};
    private Throwable failure;

    @SuppressWarnings("StaticAssignmentInConstructor")
    public Race() {
        script.accept(this);
        latest = this;
    }

    /** The script runs anew for each interleaving. It prepares the rig, and names the threads and the last check. */
    static void explore(Consumer<Race> explored) {
        explore(List.of(), explored);
    }

    /** The same, with some methods as single steps. */
    static void explore(List<ManagedStrategyGuarantee> steps, Consumer<Race> explored) {
        script = explored;
        verdict = null;
        List<List<Actor>> actors = IntStream.range(0, new Race().threads.size())
                .mapToObj(thread -> List.of(actor(thread)))
                .toList();
        ModelCheckingOptions options = new ModelCheckingOptions()
                .iterations(0)
                .addCustomScenario(new ExecutionScenario(List.of(), actors, List.of(), null))
                .invocationsPerIteration(INTERLEAVINGS)
                // Otherwise a short search counts as spinning, and no switch after it is ever tried.
                .enableAwaitLoopsAnalysis(false)
                .loopIterationsBeforeThreadSwitch(20)
                .verifier(Judge.class)
                .minimizeFailedScenario(false);
        UNWATCHED.forEach(options::addGuarantee);
        steps.forEach(options::addGuarantee);
        try {
            options.check(Race.class);
        } catch (LincheckAssertionError e) {
            throw verdict == null ? e : new AssertionError(verdict + e.getMessage(), verdict);
        }
    }

    private static boolean isBystander(String type) {
        return BYSTANDERS.contains(type) || type.startsWith("io.micrometer.") || type.startsWith("org.junit.");
    }

    private static boolean isPlainCollection(String type) {
        return type.startsWith("java.util.")
                && !type.startsWith("java.util.concurrent.")
                && !type.startsWith("java.util.function.");
    }

    private static Actor actor(int thread) {
        try {
            return new Actor(Race.class.getMethod("run", int.class), List.of(thread));
        } catch (NoSuchMethodException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }

    Race thread(Runnable body) {
        threads.add(body);
        return this;
    }

    void afterwards(Runnable check) {
        afterwards = check;
    }

    public void run(int thread) {
        try {
            threads.get(thread).run();
        } catch (RuntimeException | AssertionError e) {
            // Lincheck would take it for the operation's result.
            failure = e;
        }
    }

    /** Runs after each interleaving, unwatched. */
    public static final class Judge implements Verifier {
        public Judge(Class<?> specification) {}

        @Override
        public boolean verifyResults(ExecutionScenario scenario, ExecutionResult results) {
            verdict = latest.failure;
            try {
                if (verdict == null) {
                    latest.afterwards.run();
                }
            } catch (RuntimeException | AssertionError e) {
                verdict = e;
            }
            return verdict == null;
        }
    }
}
