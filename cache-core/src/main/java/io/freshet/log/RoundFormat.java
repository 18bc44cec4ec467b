package io.freshet.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A round as bytes; {@code docs/formats.md} has the layout. The header and the checksum are the same in every
 * format, so that a node that meets a later one can count it as a gap and stay fresh.
 */
public final class RoundFormat {

    /** Below what Kafka accepts by default. */
    public static final int MAX_BYTES = 900 * 1024;

    /** Damage to the first byte, the format, is a gap anyway. */
    static final Checksum RECORD_CHECKSUM = new Checksum(0, 1);

    static final Checksum CLEARS_CHECKSUM = new Checksum(0, 0);

    private static final byte FORMAT = 1;
    private static final int HEADER_BYTES = 1 + 2 * Long.BYTES;

    private RoundFormat() {}

    public static byte[] encode(Round round) {
        return bytes(RECORD_CHECKSUM, out -> {
            out.writeByte(FORMAT);
            out.writeLong(round.logId());
            out.writeLong(round.version());
            out.writeLong(round.previous());
            out.writeLong(round.complete());
            write(out, round.clears());
            out.writeInt(round.rows().size());
            for (OutboxRow row : round.rows()) {
                out.writeLong(row.writeId());
                write(out, row.cache());
                Collection<String> keys = row.keys();
                out.writeBoolean(keys != null);
                if (keys != null) {
                    write(out, KeyLines.join(keys));
                }
            }
        });
    }

    /**
     * Returns the round, or null if the record is damaged or does not belong to this log. Skipping it is safe: if it
     * was one of ours, the next round's {@code previous} shows the gap.
     */
    public static @Nullable Round decode(byte[] record, long logId) {
        ByteBuffer in = withoutChecksum(record);
        if (in.limit() < HEADER_BYTES || in.getLong(1) != logId || !RECORD_CHECKSUM.holdsFor(record)) {
            return null;
        }
        long version = in.getLong(1 + Long.BYTES);
        if (in.get(0) != FORMAT) {
            return Round.unreadable(logId, version);
        }
        try {
            long previous = in.position(HEADER_BYTES).getLong();
            long complete = in.getLong();
            Clears clears = readClears(in);
            List<OutboxRow> rows = new ArrayList<>();
            for (int left = readCount(in); left > 0; left--) {
                rows.add(
                        new OutboxRow(in.getLong(), readText(in), in.get() == 0 ? null : KeyLines.split(readText(in))));
            }
            return in.hasRemaining()
                    ? Round.unreadable(logId, version)
                    : new Round(logId, version, previous, Math.min(complete, version), clears, rows);
        } catch (BufferUnderflowException e) {
            return Round.unreadable(logId, version);
        }
    }

    /** The counter row keeps the clears in the same layout as a record, and then the caches of provisional ones. */
    public static byte[] encodeClears(Clears clears, Set<String> provisional) {
        return bytes(CLEARS_CHECKSUM, out -> {
            write(out, clears);
            for (String cache : provisional) {
                write(out, cache);
            }
        });
    }

    /** Adds the caches of provisional clears to the set. Returns null for damaged bytes. */
    public static @Nullable Clears decodeClears(byte[] bytes, Set<String> provisional) {
        if (!CLEARS_CHECKSUM.holdsFor(bytes)) {
            return null;
        }
        ByteBuffer in = withoutChecksum(bytes);
        try {
            Clears clears = readClears(in);
            while (in.hasRemaining()) {
                provisional.add(readText(in));
            }
            return clears;
        } catch (BufferUnderflowException e) {
            return null;
        }
    }

    private static ByteBuffer withoutChecksum(byte[] bytes) {
        return ByteBuffer.wrap(bytes, 0, Math.max(0, bytes.length - Checksum.BYTES));
    }

    private static void write(DataOutputStream out, Clears clears) throws IOException {
        out.writeLong(clears.floor());
        out.writeInt(clears.byCache().size());
        for (Map.Entry<String, Long> clear : clears.byCache().entrySet()) {
            write(out, clear.getKey());
            out.writeLong(clear.getValue());
        }
    }

    private static void write(DataOutputStream out, String text) throws IOException {
        byte[] bytes = text.getBytes(UTF_8);
        out.writeInt(bytes.length);
        out.write(bytes);
    }

    private static Clears readClears(ByteBuffer in) {
        long floor = in.getLong();
        Map<String, Long> byCache = new HashMap<>();
        for (int left = readCount(in); left > 0; left--) {
            byCache.put(readText(in), in.getLong());
        }
        return new Clears(floor, byCache);
    }

    private static String readText(ByteBuffer in) {
        byte[] bytes = new byte[readCount(in)];
        in.get(bytes);
        return new String(bytes, UTF_8);
    }

    /** No count exceeds the bytes that are left, so garbage cannot cause a large allocation. */
    private static int readCount(ByteBuffer in) {
        int count = in.getInt();
        if (count < 0 || count > in.remaining()) {
            throw new BufferUnderflowException();
        }
        return count;
    }

    private interface Content {
        void writeTo(DataOutputStream out) throws IOException;
    }

    private static byte[] bytes(Checksum checksum, Content content) {
        ByteArrayOutputStream buffer = new ByteArrayOutputStream(128);
        try {
            content.writeTo(new DataOutputStream(buffer));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        buffer.writeBytes(new byte[Checksum.BYTES]);
        return checksum.seal(buffer.toByteArray());
    }
}
