package io.freshet.simulation;

import static io.freshet.simulation.Dice.MILLI;
import static io.freshet.simulation.Dice.SECOND;

import io.freshet.Freshness;
import io.freshet.OverloadedException;
import io.freshet.log.Log;
import io.freshet.publisher.Publisher;
import io.freshet.publisher.PublisherSettings;
import io.freshet.runtime.Timing;
import io.freshet.simulation.Plan.Theme;
import io.freshet.simulation.Violation.Promise;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** One seed's servers, processes and clients: a time of faults, and then calm, in which all must recover. */
final class World {
    /** Counted from the end of the last fault or stall. */
    static final long RECOVERY_LIMIT = 10 * SECOND;

    final Run run;
    final Timing timing;
    final Database database;
    final Topic topic;
    final RedisModel redis;
    final Channel hints;
    final Application[] applications;
    final Machine[] publishers;

    /** By row, the commit of the last strong write that has returned. */
    final long[] strongWrites;

    Receipt lastReceipt;
    int redisOutages;

    private final Plan plan;
    private final Dice dice;
    private final Kernel kernel;
    private final List<Machine> machines = new ArrayList<>();

    private boolean struck;

    private World(Run run) {
        this.run = run;
        plan = run.plan;
        dice = run.dice;
        kernel = run.kernel;
        timing = new Timing(Duration.ofNanos(plan.bound));
        database = new Database(run);
        topic = new Topic(run, database::checkComplete);
        redis = new RedisModel(() -> run.now() / MILLI, run::saw);
        hints = new Channel(run, () -> redisOutages == 0);
        applications = new Application[plan.nodes];
        publishers = new Machine[plan.publishers];
        strongWrites = new long[plan.rows];
    }

    /** The trace, if there is one, is given a line for each event of note. */
    static Run simulate(long seed, Kernel kernel, Consumer<String> trace) {
        Run run = new Run(seed, kernel, trace);
        World world = new World(run);
        kernel.run("seed " + seed, world::begin, escaped -> {
            run.violate(
                    Promise.NO_OUTAGE, "a step threw " + escaped + " at " + Arrays.toString(escaped.getStackTrace()));
            world.stop();
        });
        run.steps = kernel.steps();
        return run;
    }

    private void begin() {
        run.note("plan", plan);
        run.troubleEnds = plan.length;
        IntStream.range(0, plan.publishers).forEach(this::startPublisher);
        IntStream.range(0, plan.nodes).forEach(this::startNode);
        for (int i = 0; i < plan.bursts; i++) {
            kernel.after(dice.between(0, plan.length), null, this::burst);
        }
        if (plan.theme == Theme.NEWCOMER) {
            kernel.after(3 * SECOND, null, () -> applications[0].machine.after(0, () -> readAll(applications[0])));
            kernel.after(plan.length - 100 * MILLI, null, () -> restartNode(0, 0, false));
        }
        scheduleFaults();
        kernel.after(plan.length, null, () -> run.calm = true);
        kernel.after(plan.bound / 4, null, this::watch);
    }

    /** The times leave the marks a start, the writes a whole bound, and the sweeper its trail. */
    private void scheduleUnheardClear() {
        Application deaf = applications[0];
        kernel.after(3 * SECOND, null, () -> deaf.machine.after(0, () -> readAll(deaf)));
        strikeAfter(3500 * MILLI, Fault.ALL_PUBLISHERS_KILLED, 2800 * MILLI);
        strikeAfter(6250 * MILLI, Fault.CUT_OFF_FROM_KAFKA, plan.length - 6250 * MILLI, deaf.machine);
        // Too many for one record, but few enough for each read of the outbox.
        for (int i = 0; i < 2 * plan.rowsPerRecord; i++) {
            request((3600 + 200L * i) * MILLI, applications[1], i % plan.rows, Client.Action.WRITE_PAST_THE_NODE);
        }
        for (int row = 0; row < plan.rows; row++) {
            request(dice.between(7500 * MILLI, plan.length), deaf, row, Client.Action.READ);
        }
    }

    private void request(long delay, Application app, int row, Client.Action action) {
        app.machine.after(delay, () -> new Client(this, app, row).start(action));
    }

    private void scheduleFaults() {
        if (plan.theme == Theme.UNHEARD_CLEAR) {
            scheduleUnheardClear();
            return;
        }
        if (plan.theme == Theme.RIDE || plan.theme == Theme.REWIND) {
            long at = dice.between(plan.bound / 2, 3 * plan.bound / 4);
            strikeAfter(at, dice.pick(plan.faults), plan.theme == Theme.RIDE ? plan.length - at : plan.bound);
            return;
        }
        for (int left = 1 + dice.below(6); left > 0; left--) {
            long at = dice.between(0, plan.length - plan.bound / 4);
            strikeAfter(at, dice.pick(plan.faults), dice.between(plan.bound / 10, plan.length - at));
        }
        if (plan.theme == Theme.LONG_ABSENCE) {
            strikeAfter(
                    SECOND,
                    dice.coin() ? Fault.NODE_FROZEN : Fault.CUT_OFF_FROM_DATABASE,
                    dice.between(11 * SECOND, 16 * SECOND));
        }
    }

    private void strikeAfter(long delay, Fault fault, long length) {
        strikeAfter(delay, fault, length, null);
    }

    private void strikeAfter(long delay, Fault fault, long length, Machine victim) {
        run.troubleEnds = Math.max(run.troubleEnds, run.now() + delay + length);
        kernel.after(delay, null, () -> {
            struck = true;
            fault.strike(this, length, victim);
        });
        // A fault matters most to what is under way.
        kernel.after(Math.max(0, delay - dice.spread(MILLI, plan.bound / 8)), null, this::burst);
    }

    void mendAfter(long delay, Runnable mending) {
        run.troubleEnds = Math.max(run.troubleEnds, run.now() + delay);
        kernel.after(delay, null, () -> {
            run.note("mended");
            mending.run();
            burst();
        });
    }

    private void burst() {
        // There, any other read would replace the entries that matter.
        if (plan.theme != Theme.UNHEARD_CLEAR) {
            burst(dice.below(plan.rows));
        }
    }

    /** Races need requests that are close in time and in key. */
    void burst(int row) {
        long width = dice.spread(MILLI, plan.bound / 4);
        for (int left = 1 + dice.below(5); left > 0; left--) {
            kernel.after(dice.between(0, width), null, () -> {
                Application app = applications[dice.below(plan.nodes)];
                Client.Action action = dice.pick(plan.actions);
                int target = dice.chance(0.8) ? row : dice.below(plan.rows);
                if (!run.calm) {
                    request(0, app, target, action);
                }
            });
        }
    }

    private Machine boot(String name) {
        Machine machine = new Machine(run, name + '.' + machines.size());
        run.note("boot", machine.name);
        machine.onStall = stall -> {
            if (dice.chance(0.25)) {
                aftershock(machine, stall);
            }
        };
        machines.add(machine);
        return machine;
    }

    SimulatedRedis redisOf(Machine machine) {
        return new SimulatedRedis(run, redis, machine, () -> redisOutages == 0);
    }

    private void startNode(int index) {
        applications[index] = new Application(this, boot("node" + index));
    }

    private void startPublisher(int index) {
        Machine machine = boot("publisher" + index);
        publishers[index] = machine;
        var unused = new Publisher(
                new PublisherSettings(timing, plan.losslessDatabase),
                new SimulatedClaims(run, database, machine),
                topic.of(machine),
                redisOf(machine),
                hints.of(machine),
                machine,
                machine,
                dice.forProduct(),
                new SimpleMeterRegistry());
    }

    void killPublisher(int index, long absence) {
        if (publishers[index].isAlive()) {
            publishers[index].kill();
            mendAfter(absence, () -> startPublisher(index));
        }
    }

    void restartNode(int index, long absence, boolean gracefully) {
        Application app = applications[index];
        if (!app.machine.isAlive()) {
            return;
        }
        Runnable kill = () -> {
            if (app.machine.isAlive()) {
                app.machine.kill();
                mendAfter(absence, () -> {
                    // In real use, the replay reaches back only some minutes.
                    topic.dropOldest(dice.coin() || plan.theme == Theme.NEWCOMER ? dice.below(30) : Log.REPLAY);
                    startNode(index);
                });
            }
        };
        app.machine.after(0, () -> {
            // Closing waits for queued writes in real time.
            if (gracefully && app.clients == 0) {
                app.node.close();
            }
            kill.run();
        });
    }

    private void watch() {
        long now = run.now();
        boolean recovered = run.calm && database.unpublished().isEmpty();
        for (Application app : applications) {
            Freshness freshness = app.freshness();
            if (app.machine.isAlive() && struck && (freshness.degraded() || freshness.riding())) {
                run.saw(freshness.degraded() ? Rare.NODE_DEGRADED : Rare.NODE_RIDING, app.machine.name, freshness);
            }
            if (plan.theme == Theme.RIDE && struck && freshness.degraded()) {
                run.violate(Promise.NO_OUTAGE, app.machine.name + " is degraded, and should ride");
            }
            // Fresh as of a time after the last request and fault.
            recovered &= app.machine.isAlive()
                    && app.clients == 0
                    && !freshness.degraded()
                    && !freshness.riding()
                    && now - freshness.lag().toNanos() > Math.max(run.troubleEnds, database.lastChange);
        }
        if (recovered && now - run.troubleEnds <= RECOVERY_LIMIT) {
            run.recovery = now - run.troubleEnds;
            readEverything(0);
        } else if (now - run.troubleEnds > RECOVERY_LIMIT) {
            run.violate(
                    Promise.RECOVERY,
                    Arrays.stream(applications)
                            .map(app -> app.freshness() + " with " + app.clients + " clients")
                            .toList()
                            .toString());
        } else {
            kernel.after(plan.bound / 8, null, this::watch);
        }
        stopIfViolated();
    }

    /** Each node in turn must give the present value of every row and pair. */
    private void readEverything(int index) {
        if (index == applications.length) {
            stop();
            return;
        }
        Application app = applications[index];
        app.machine.after(0, () -> {
            try {
                if (!Arrays.equals(readAll(app), database.tables.values)) {
                    run.violate(Promise.NO_LOST_INVALIDATION, app.machine.name + " stays stale");
                }
            } catch (OverloadedException e) {
                if (plan.loads.maxConcurrent() > Plan.SMALL_CAP) {
                    throw e;
                }
                // Loads whose readers have given up may still fill a small cap. That counts towards the recovery.
                kernel.after(plan.bound / 8, null, this::watch);
                return;
            }
            readEverything(index + 1);
        });
    }

    /** Pairs first, or their loads would find every row in L1. A row that differs from its pair is -1. */
    private long[] readAll(Application app) {
        Reader reader = new Reader(this, app);
        long[] values = new long[plan.rows];
        Arrays.setAll(values, row -> reader.pair(row, null));
        Arrays.setAll(values, row -> Caches.value(reader.row(row, null).value()) == values[row] ? values[row] : -1);
        return values;
    }

    /** A request is at a delicate point. Faults that strike by the clock alone would seldom find one there. */
    void tempt(Application app) {
        if (run.calm || !plan.isWild() || !dice.chance(0.25)) {
            return;
        }
        aftershock(app.machine, plan.bound / 8);
        if (dice.coin() && app.machine.isAlive()) {
            run.saw(Rare.NODE_KILLED_IN_A_WRITE, app.machine.name);
            restartNode(Arrays.asList(applications).indexOf(app), plan.bound / 4, false);
            app.machine.sleep(MILLI);
        }
    }

    /** Strikes within the given time, while something else is going wrong on the machine. */
    private void aftershock(Machine victim, long within) {
        strikeAfter(
                dice.between(0, within),
                dice.pick(plan.faults),
                dice.between(plan.bound / 2, 3 * plan.bound / 2),
                victim);
    }

    void stopIfViolated() {
        if (run.violation != null) {
            stop();
        }
    }

    private void stop() {
        run.endedAt = run.endedAt == 0 ? run.now() : run.endedAt;
        kernel.stop();
        machines.forEach(Machine::kill);
    }
}
