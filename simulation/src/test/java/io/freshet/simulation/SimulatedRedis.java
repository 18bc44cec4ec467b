package io.freshet.simulation;

import static io.freshet.simulation.Dice.MILLI;

import io.freshet.log.CacheNames;
import io.freshet.runtime.Pace;
import io.freshet.shared.Buckets;
import io.freshet.shared.Entry;
import io.freshet.shared.LockRequest;
import io.freshet.shared.LockState;
import io.freshet.shared.SharedEntries;
import io.freshet.shared.SharedEntries.Found;
import io.freshet.shared.Shelf;
import io.freshet.shared.Sweep;
import io.freshet.simulation.Machine.Server;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;

/** One process's way to Redis. A command may be lost, run late, or run twice, as after a reconnect. */
final class SimulatedRedis implements SharedEntries, Buckets {
    private static final long READ_LIMIT = 250 * MILLI;

    private final Run run;
    private final RedisModel redis;
    private final Machine machine;
    private final BooleanSupplier up;

    SimulatedRedis(Run run, RedisModel redis, Machine machine, BooleanSupplier up) {
        this.run = run;
        this.redis = redis;
        this.machine = machine;
        this.up = up;
    }

    private boolean answers() {
        return machine.isAlive() && up.getAsBoolean() && !machine.cutOffFrom.contains(Server.REDIS) && !run.fails();
    }

    private boolean isLate() {
        return !run.calm && run.dice.chance(4 * run.plan.delayRate);
    }

    private void send(Runnable command) {
        if (!answers()) {
            return;
        }
        boolean late = isLate();
        if (late || run.fails()) {
            run.kernel.after(run.dice.chance(0.3) ? 2 * run.stall() : run.delay(), null, command);
        }
        if (!late) {
            command.run();
        }
    }

    @Override
    public CompletableFuture<Map<String, Found>> read(Shelf shelf, List<String> keys, LockRequest locks, Pace pace) {
        CompletableFuture<Map<String, Found>> reply = new CompletableFuture<>();
        Map<String, Found> found = new HashMap<>();
        if (answers()) {
            for (String key : keys) {
                long lastInvalidated =
                        locks == null ? 0 : locks.lastInvalidated().applyAsLong(key);
                Found one = redis.read(machine, shelf, key, locks, lastInvalidated);
                if (one.lock() == LockState.THEIRS) {
                    run.saw(Rare.LOCK_HELD_BY_ANOTHER_NODE, machine.name);
                }
                if (one.entry() != null && shelf.cache().equals(CacheNames.TAGS)) {
                    run.saw(Rare.RECEIPT_FOUND, machine.name);
                }
                run.note("redis read", machine.name, shelf.cache(), key, one);
                found.put(key, one);
            }
        }
        if (isLate()) {
            machine.after(run.delay(), () -> reply.complete(found));
        } else {
            reply.complete(found);
        }
        return pace.until(reply, READ_LIMIT).thenApply(inTime -> inTime ? found : Map.of());
    }

    @Override
    public void fill(Shelf shelf, String key, Entry entry) {
        send(() -> {
            run.note("fill", machine.name, shelf.cache(), key, entry.asOf());
            redis.fill(shelf, key, entry);
            redis.unlock(machine, shelf, key, 0);
        });
    }

    @Override
    public void keep(Shelf shelf, String key, Entry entry, long leastAsOf) {
        send(() -> redis.keep(shelf, key, entry, leastAsOf));
    }

    @Override
    public void unlock(Shelf shelf, String key, long uselessMillis) {
        send(() -> redis.unlock(machine, shelf, key, uselessMillis));
    }

    @Override
    public CompletableFuture<Long> extend(Shelf shelf, String key, long ttlMillis) {
        return CompletableFuture.completedFuture(answers() ? redis.extend(shelf, key, ttlMillis) : 0);
    }

    @Override
    public OptionalLong sweep(Sweep sweep, boolean restartBehind) {
        List<Long> throughs = new ArrayList<>();
        for (int bucket = 0; bucket < RedisModel.BUCKETS; bucket++) {
            machine.travel();
            if (answers()) {
                throughs.add(redis.sweep(bucket, sweep, restartBehind));
            }
        }
        if (throughs.isEmpty()) {
            throw new Failure("Redis cannot be reached");
        }
        run.note("sweep", machine.name, sweep, throughs);
        long least = Collections.min(throughs);
        if (least < sweep.from()) {
            run.saw(Rare.MARK_FOUND_BEHIND, machine.name);
        }
        return least < sweep.from() ? OptionalLong.of(least) : OptionalLong.empty();
    }

    @Override
    public void forget(long logId) {
        send(() -> redis.forget(logId));
    }
}
