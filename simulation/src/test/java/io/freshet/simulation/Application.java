package io.freshet.simulation;

import io.freshet.Codec;
import io.freshet.FreshetCache;
import io.freshet.Freshness;
import io.freshet.KeyCodec;
import io.freshet.node.Node;
import io.freshet.node.NodeSettings;
import io.freshet.node.SmallNodes;
import io.freshet.node.TieredCache;
import io.freshet.node.Transaction;
import io.freshet.node.Transactions;
import io.freshet.simulation.Violation.Promise;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** A process with a real node, which judges every answer of that node. */
final class Application implements Transactions {
    /** A transaction, as the database and as the node see it. */
    record Open(Session session, Transaction transaction) {}

    final Machine machine;
    final SimulatedOutbox outbox;
    final Node node;
    final TieredCache<Integer, String> rowTiers;
    final FreshetCache<Integer, String> rows;
    final FreshetCache<Integer, String> pairs;
    final MeterRegistry meters = new SimpleMeterRegistry();
    final Map<Strand, Open> open = new HashMap<>();
    final List<Session> sessions = new ArrayList<>();

    /** By row, the commit of the last write through this node. */
    final long[] ownWrites;

    int clients;
    int loaders;

    private final World world;
    private final Run run;
    private final TieredCache<Integer, String> pairTiers;

    Application(World world, Machine machine) {
        this.world = world;
        this.machine = machine;
        run = world.run;
        Plan plan = run.plan;
        ownWrites = new long[plan.rows];
        NodeSettings settings = new NodeSettings(
                "simulation",
                world.timing,
                plan.loads,
                name -> plan.cache,
                type -> Codec.text(),
                UnaryOperator.identity());
        outbox = new SimulatedOutbox(run, world.database, machine, this::session);
        node = machine.observe(() -> SmallNodes.start(
                settings,
                outbox,
                world.topic.of(machine),
                world.redisOf(machine),
                world.hints.of(machine),
                this,
                machine,
                machine,
                run.dice.forProduct(),
                meters,
                plan.slotBits));
        KeyCodec<Integer> keys = KeyCodec.of(Integer.class);
        Codec<String> values = Codec.text();
        rowTiers = node.open(Caches.ROWS, keys, values);
        pairTiers = node.open(Caches.PAIRS, keys, values);
        FreshetCache<Integer, String> plain = node.cache(Caches.ROWS, keys, values);
        FreshetCache<Integer, String> tagged = plain.tagged((row, value) -> tags(row));
        rows = plan.filtered ? tagged.filtered(this::scan) : tagged;
        pairs = node.cache(Caches.PAIRS, keys, values);
        machine.afterStep = this::inspect;
        machine.onDeath = this::die;
    }

    List<String> tags(int row) {
        return run.plan.tagged ? List.of(Caches.tag(row)) : List.of();
    }

    private void scan(Consumer<? super Integer> existing) {
        long[] values = world.database.call(machine, () -> world.database.tables.values.clone());
        if (!run.calm && run.dice.chance(0.3)) {
            machine.sleep(run.delay());
        }
        IntStream.range(0, values.length)
                .filter(row -> values[row] != History.ABSENT)
                .forEach(existing::accept);
    }

    private void die() {
        sessions.forEach(Session::end);
        Rare.countMeters(meters, run);
        if (!node.findings().isEmpty()) {
            run.violate(Promise.NO_FALSE_ALARM, machine.name + " reports " + node.findings());
        }
    }

    @Override
    public Transaction current() {
        Open current = open.isEmpty() ? null : open.get(run.kernel.strand());
        return current == null ? null : current.transaction();
    }

    Session session() {
        Open current = open.get(run.kernel.strand());
        return current == null ? null : current.session();
    }

    Freshness freshness() {
        return machine.observe(node::freshness);
    }

    Expectation expect() {
        long applied = run.plan.theme == Plan.Theme.REWIND
                ? 0
                : world.database.snapshots.getOrDefault(freshness().applied(), 0L);
        return new Expectation(run.now(), applied, ownWrites.clone(), world.strongWrites.clone());
    }

    void judge(Expectation expected, int row, long value, boolean stale, String how) {
        run.checks++;
        long allowance = stale ? run.plan.cache.staleIfError().toNanos() : 0;
        Promise broken = expected.judge(world.database.history, row, value, run.plan.bound, allowance);
        if (broken != null && machine.isAlive()) {
            run.violate(broken, "%s: %s gave %d for row %d".formatted(machine.name, how, value, row));
        }
    }

    /** After every step of this process: whatever is in L1 now could be some reader's answer. */
    private void inspect() {
        machine.observe(() -> {
            long[] current = world.database.tables.values;
            for (int row = 0; row < current.length; row++) {
                String text = rowTiers.hit(row, any -> true);
                if (text != null) {
                    inspect(row, Caches.value(text), current, "L1");
                }
                String pair = row % 2 == 0 ? pairTiers.hit(row / 2, any -> true) : null;
                if (pair != null) {
                    inspect(row, Caches.half(pair, 0), current, "a pair in L1");
                    inspect(row + 1, Caches.half(pair, 1), current, "a pair in L1");
                }
            }
            return null;
        });
        world.stopIfViolated();
    }

    private void inspect(int row, long value, long[] current, String how) {
        if (value == current[row]) {
            run.checks++;
        } else {
            judge(expect(), row, value, false, how);
        }
    }
}
