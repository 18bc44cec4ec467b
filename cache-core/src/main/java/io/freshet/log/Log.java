package io.freshet.log;

import java.time.Duration;
import java.util.List;

/**
 * An ordered log of records. It may lose, repeat and delay them; the rounds in them make that visible. Every call ends
 * in bounded time, and throws if the log cannot be reached.
 */
public interface Log {

    /** How far back a reader starts: longer than the sweeper trails, even at the highest rate of rounds. */
    int REPLAY = 2000;

    /** Returns only if this process has just been able to append. One that cannot must not take over. */
    void prepare();

    /** Returns once the record is acknowledged. If this throws, the record may still arrive. */
    void append(byte[] record);

    /** Opens a reader this many records before the end, or at the oldest. */
    Reader read(long recordsBack);

    /** For one thread at a time. It keeps its place through failures. */
    interface Reader extends AutoCloseable {
        /** Returns the next records, or none after the wait. */
        List<byte[]> poll(Duration wait);

        @Override
        void close();
    }
}
