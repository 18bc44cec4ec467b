package io.freshet.redis;

import static java.util.Objects.requireNonNull;

import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.output.ValueListOutput;
import io.lettuce.core.protocol.AsyncCommand;
import io.lettuce.core.protocol.Command;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import io.netty.buffer.ByteBuf;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Lets the readers of one connection share an {@code MGET}. A command takes more keys until the event loop gets round to
 * sending it, so nobody waits for company, and it always runs after each of its readers has arrived.
 *
 * <p>Thread-safe. A command's monitor guards its keys until it is closed.
 */
final class MergedReads {
    private final StatefulRedisConnection<byte[], byte[]> connection;
    private final AtomicReferenceArray<Mget> latest = new AtomicReferenceArray<>(RedisKeys.BUCKETS);

    /** A reader's values are those of the reply from this place on. */
    record Share(CompletableFuture<List<byte @Nullable []>> reply, int first) {}

    MergedReads(StatefulRedisConnection<byte[], byte[]> connection) {
        this.connection = connection;
    }

    /** The keys must be of one {@linkplain Redis#group group}. */
    Share read(int group, List<byte[]> keys) {
        Mget open = latest.get(group);
        Share share = open == null ? null : open.add(keys);
        if (share != null) {
            return share;
        }
        Mget next = new Mget();
        share = requireNonNull(next.add(keys));
        latest.set(group, next);
        next.send(connection);
        return share;
    }

    private static final class Mget extends Command<byte[], byte[], List<byte @Nullable []>> {
        private final AsyncCommand<byte[], byte[], List<byte @Nullable []>> reply = new AsyncCommand<>(this);
        private int keys;
        private boolean closed;

        @SuppressWarnings("NullAway") // Lettuce does not say that a value may be missing.
        Mget() {
            super(
                    CommandType.MGET,
                    new ValueListOutput<>(ByteArrayCodec.INSTANCE),
                    new CommandArgs<>(ByteArrayCodec.INSTANCE));
        }

        /** Returns null if it takes no more. */
        synchronized @Nullable Share add(List<byte[]> more) {
            if (closed || reply.isDone() || (keys > 0 && keys + more.size() > BatchRead.MAX_NAMES)) {
                return null;
            }
            // As plain bytes, which Lettuce writes without a buffer in between.
            more.forEach(getArgs()::add);
            keys += more.size();
            return new Share(reply, keys - more.size());
        }

        void send(StatefulRedisConnection<byte[], byte[]> on) {
            try {
                on.dispatch(reply);
            } catch (RuntimeException e) {
                reply.completeExceptionally(e);
            }
        }

        @Override
        public void encode(ByteBuf out) {
            synchronized (this) {
                closed = true;
            }
            super.encode(out);
        }
    }
}
