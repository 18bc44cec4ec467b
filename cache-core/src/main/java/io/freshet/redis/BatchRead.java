package io.freshet.redis;

import io.freshet.redis.RedisKeys.Place;
import io.freshet.shared.Entry;
import io.freshet.shared.SharedEntries.Found;
import io.lettuce.core.KeyValue;
import io.lettuce.core.api.async.RedisAsyncCommands;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;

/** One {@code MGET} of entries and their buckets' marks, which makes the two atomic. For one thread at a time. */
final class BatchRead {

    private record Wanted(String key, int entryIndex, int markIndex) {}

    private final Shard shard;
    private final RedisAsyncCommands<byte[], byte[]> commands;
    private final RedisKeys log;
    private final List<byte[]> names = new ArrayList<>();
    private final List<Wanted> wanted = new ArrayList<>();

    /** An entry precedes its mark, so 0 stands for a mark that is not asked for yet. */
    private final int[] markIndexes = new int[RedisKeys.BUCKETS];

    private CompletableFuture<List<KeyValue<byte[], byte[]>>> reply = new CompletableFuture<>();

    BatchRead(Shard shard, RedisAsyncCommands<byte[], byte[]> commands, RedisKeys log) {
        this.shard = shard;
        this.commands = commands;
        this.log = log;
    }

    void add(String key, Place place) {
        int entryIndex = names.size();
        names.add(place.key());
        if (markIndexes[place.bucket()] == 0) {
            markIndexes[place.bucket()] = names.size();
            names.add(log.mark(place.bucket()));
        }
        wanted.add(new Wanted(key, entryIndex, markIndexes[place.bucket()]));
    }

    /** Neither blocks nor throws. */
    CompletableFuture<?> send() {
        try {
            reply = commands.mget(names.toArray(byte[][]::new)).toCompletableFuture();
        } catch (RuntimeException e) {
            reply = CompletableFuture.failedFuture(e);
        }
        return reply;
    }

    /** Adds the entries that exist, or else reports the shard as failing. Neither blocks nor throws. */
    void collect(Map<String, Found> found) {
        if (!reply.isDone()) {
            shard.failed(new TimeoutException("No answer to a read in time"));
            return;
        }
        try {
            List<KeyValue<byte[], byte[]>> values = reply.join();
            long now = shard.redisMillis();
            for (Wanted each : wanted) {
                Entry entry = EntryFormat.decode(values.get(each.entryIndex()).getValueOrElse(null), now);
                if (entry != null) {
                    byte[] mark = values.get(each.markIndex()).getValueOrElse(null);
                    found.put(each.key(), new Found(entry, EntryFormat.decodeMark(mark)));
                }
            }
        } catch (RuntimeException e) {
            shard.failed(e);
        }
    }
}
