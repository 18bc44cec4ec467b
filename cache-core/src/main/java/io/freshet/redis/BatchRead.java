package io.freshet.redis;

import io.freshet.redis.RedisKeys.Place;
import io.freshet.runtime.Futures;
import io.freshet.shared.LockRequest;
import io.freshet.shared.LockState;
import io.freshet.shared.SharedEntries.Found;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** One command that reads entries and their buckets' marks, which makes the two atomic. For one thread at a time. */
final class BatchRead {

    static final int LOCK_ARGUMENTS = 7;
    static final byte[] NO_LOCK = Script.argument(-1);

    /** Well within what Lua can unpack, and short enough not to hold up the server. */
    static final int MAX_NAMES = 1000;

    private static final List<LockState> LOCK_STATES = List.of(LockState.values());

    private record Wanted(String key, int entryIndex, int markIndex) {}

    private final Shard shard;
    private final Shard.Line line;
    private final int group;
    private final RedisKeys log;
    private final List<byte[]> names = new ArrayList<>();
    private final List<Wanted> wanted = new ArrayList<>();

    /** An entry precedes its mark, so 0 stands for a mark that is not asked for yet. */
    private final short[] markIndexes = new short[RedisKeys.BUCKETS];

    private CompletableFuture<List<byte @Nullable []>> reply = new CompletableFuture<>();
    private int first;
    private boolean locking;

    BatchRead(Shard shard, Shard.Line line, int group, RedisKeys log) {
        this.shard = shard;
        this.line = line;
        this.group = group;
        this.log = log;
    }

    void add(String key, Place place) {
        int entryIndex = names.size();
        names.add(place.key());
        if (markIndexes[place.bucket()] == 0) {
            markIndexes[place.bucket()] = (short) names.size();
            names.add(log.mark(place.bucket()));
        }
        wanted.add(new Wanted(key, entryIndex, markIndexes[place.bucket()]));
    }

    boolean isFull() {
        return names.size() >= MAX_NAMES;
    }

    /** Neither blocks nor throws. */
    CompletableFuture<?> send(@Nullable LockRequest locks, long fingerprint, byte[] token) {
        locking = locks != null;
        if (locks == null) {
            MergedReads.Share share = line.reads().read(group, names);
            first = share.first();
            reply = share.reply();
        } else {
            reply = Futures.attempt(() -> Script.READ.run(
                    line.commands(), names.toArray(byte[][]::new), arguments(locks, fingerprint, token)));
        }
        return reply;
    }

    private byte[][] arguments(LockRequest locks, long fingerprint, byte[] token) {
        byte[][] arguments = new byte[LOCK_ARGUMENTS + names.size()][];
        Arrays.fill(arguments, NO_LOCK);
        arguments[0] = RedisKeys.lockSuffix(fingerprint);
        arguments[1] = token;
        arguments[2] = Script.argument(locks.asOf());
        arguments[3] = Script.argument(locks.leaseMillis());
        arguments[4] = Script.argument(locks.always() ? 1 : 0);
        arguments[5] = EntryFormat.fingerprint(fingerprint);
        arguments[6] = Script.argument(shard.redisMillis());
        for (Wanted each : wanted) {
            arguments[LOCK_ARGUMENTS + each.entryIndex()] =
                    Script.argument(locks.lastInvalidated().applyAsLong(each.key()));
        }
        return arguments;
    }

    /** Adds what the shard said, or else reports it as failing. Neither blocks nor throws. */
    void collect(Map<String, Found> found) {
        if (!reply.isDone()) {
            shard.failed(new TimeoutException("No answer to a read in time"));
            return;
        }
        try {
            List<byte @Nullable []> values = reply.join();
            byte[] locks = locking ? values.get(names.size()) : null;
            long now = shard.redisMillis();
            for (Wanted each : wanted) {
                found.put(
                        each.key(),
                        new Found(
                                EntryFormat.decode(values.get(first + each.entryIndex()), now),
                                EntryFormat.decodeMark(values.get(first + each.markIndex())),
                                locks == null ? LockState.UNTRIED : LOCK_STATES.get(locks[each.entryIndex()] - '0')));
            }
        } catch (RuntimeException e) {
            shard.failed(e);
        }
    }
}
